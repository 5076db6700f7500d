// Members whose elements Python holds while they change.
#pragma once
#include <algorithm>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <stack>
#include <string>
#include <thread>
#include <utility>
#include <variant>
#include <vector>

namespace held {

struct Point { int x = 0; };
struct Item {
    std::string name;
    int count = 0;
    std::vector<Point> points;
    std::optional<Point> mark;
};

struct Solo { std::unique_ptr<int> part = std::make_unique<int>(4); int get() const { return *part; } };

struct Order {
    std::vector<Item> items;
    std::deque<Item> queue;
    std::list<Item> chain;
    std::map<std::string, Item> by_name;
    std::vector<std::vector<Point>> rows;
    std::vector<std::unique_ptr<Item>> owned;
    std::optional<Item> spare;
    std::variant<Item, Point> note;
    std::vector<Solo> solos = std::vector<Solo>(2);
    Item first;

    Item* find(const std::string& name) {
        return &*std::find_if(items.begin(), items.end(), [&](Item& each) { return each.name == name; });
    }
    Item& get_spare() { return *spare; }
    void push(const std::string& name) { items.push_back({name}); }
    void pop() { items.pop_back(); }
    void remove(const std::string& name) {
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (items[i].name[0] == name[0] && items[i].name == name) items.erase(items.begin() + i);
        }
    }
    void sort() { std::sort(items.begin(), items.end(), [](auto& a, auto& b) { return a.name > b.name; }); }
    void age() {
        for (Item& each : items) ++each.count;
        std::erase_if(items, [](const Item& each) { return each.count > 2; });
    }
    void renew_link(int index) { chain.insert(chain.erase(std::next(chain.begin(), index)), Item{"new", -1}); }
    void reset() { spare.reset(); }
    void refill() { spare.emplace(); }
    void give_items(Order& other) { other.items = std::move(items); }
};

inline void drop_first(Order& order) { order.items.erase(order.items.begin()); }

class Hidden {
public:
    void push(const std::string& name) { items_.push_back({name}), stack_.push({name}), queue_.push({name}); }
    void pop() { items_.erase(items_.begin()), stack_.pop(), queue_.pop(); }
    Item& first() { return items_.front(); }
    Item& top() { return stack_.top(); }
    Item& front() { return queue_.front(); }

private:
    std::vector<Item> items_;
    std::stack<Item> stack_;
    std::queue<Item> queue_;
};

struct Game {
    std::vector<Point> points = {{1}, {2}, {3}}, scratch;
    void each(const std::function<void(Point&)>& visit) {
        scratch.clear();
        for (Point& point : points) visit(point);
    }
    void bind() {
        points.erase(points.end() - 1);
        for (auto& [x] : points) ++x;
    }
    virtual ~Game() = default;
    virtual void drop() { points.erase(points.begin()); }
    void swap_and_pop() { points[0] = points.back(), points.pop_back(); }
    void regrow() { points.resize(0), points.resize(3); }
#ifdef __cpp_lib_ranges
    void sort_down() { std::ranges::sort(points, std::greater(), &Point::x); }
#else  // as in libc++ 14
    void sort_down() { std::sort(points.begin(), points.end(), [](auto& a, auto& b) { return a.x > b.x; }); }
#endif
    void sort_backwards() { std::sort(points.rbegin(), points.rend(), [](auto& a, auto& b) { return a.x < b.x; }); }
};

template <class T> struct Pile {
    std::vector<T> points = {{1}, {2}, {3}};
    void drop() { points.erase(points.begin()); }
};
using PointPile = Pile<Point>;

struct Indirect {
    std::unique_ptr<Game> game = std::make_unique<Game>();
    void drop() { game->points.erase(game->points.begin()); }
};

// Its destructor hides its moves.
struct Old {
    explicit Old(int x = 0) : points{{x}}, by_key{{0, {x}}} {}
    virtual ~Old() = default;
    std::vector<Point> points;
    std::map<int, Point> by_key;
};
// A copy of it would free its memory twice.
struct Raw {
    static inline int ended = 0;
    explicit Raw(int value = 0) : value_(new int(value)) {}
    ~Raw() { ++ended, delete value_; }
    int get() const { return *value_; }

private:
    int* value_;
};
struct Logged {
    static inline int ended = 0;
    ~Logged() { ++ended; }
    std::string name;
};
struct Legacy {
    Legacy() { raws.emplace_back(1), raws.emplace_back(2), raw.emplace(3); }
    Legacy(const Legacy&) = delete;
    std::vector<Old> olds = {Old(1), Old(2), Old(3)};
    Old old{4};
    std::list<Raw> raws;
    std::optional<Raw> raw;
    Logged logged;
};

class Cache {
public:
    Item& get() { return *item_; }
    void renew() { item_ = std::make_shared<Item>(); }

private:
    std::shared_ptr<Item> item_ = std::make_shared<Item>();
    std::weak_ptr<Item> seen_ = item_;
};

struct Aim { Item* target = nullptr; };

// Its end waits for a thread that calls Python.
struct Worker {
    explicit Worker(std::function<void()> last) : last_(std::move(last)) {}
    Worker(Worker&& other) noexcept : last_(std::exchange(other.last_, nullptr)) {}
    Worker& operator=(Worker&& other) noexcept { return std::swap(last_, other.last_), *this; }
    ~Worker() { if (last_) std::thread(last_).join(); }

private:
    std::function<void()> last_;
};
struct Crew {
    std::vector<Worker> workers;
    std::map<int, Worker> by_id;
};

// It claims that it can be copied, and so moved.
struct Claimer {
    ~Claimer() {}
    int id = 0;
    std::vector<std::unique_ptr<int>> parts;
};
struct Claims {
    std::deque<Claimer> all = std::deque<Claimer>(2);
};

}  // namespace held
