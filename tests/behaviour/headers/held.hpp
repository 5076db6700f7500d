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
            if (items[i].name == name && items[i].count >= 0) items.erase(items.begin() + i);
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
