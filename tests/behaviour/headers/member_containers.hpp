#pragma once
#include <array>
#include <atomic>
#include <chrono>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace member_containers {

struct Point {
    int x = 0;
    bool operator==(const Point& other) const { return x == other.x; }
};
struct Ranked {
    int rank = 0;
    bool operator<(const Ranked& other) const { return rank < other.rank; }
};

struct Work { static inline long steps = 0; };

struct Tracked {
    Tracked() = default;
    Tracked(const Tracked& other) : value(other.value) { ++Work::steps; }
    Tracked& operator=(const Tracked& other) { value = other.value; ++Work::steps; return *this; }
    int value = 0;
};

// A linked sequence that counts the links that are followed.
template <class T> struct Chain {
    using value_type = T;
    using Inner = typename std::list<T>::iterator;
    struct iterator : Inner {
        iterator(Inner at) : Inner(at) {}
        iterator& operator++() { ++Work::steps; Inner::operator++(); return *this; }
        iterator& operator--() { ++Work::steps; Inner::operator--(); return *this; }
    };
    Chain() = default;
    template <class I> Chain(I first, I last) : items(first, last) {}
    iterator begin() const { return items.begin(); }
    iterator end() const { return items.end(); }
    std::size_t size() const { return items.size(); }
    bool empty() const { return items.empty(); }
    void clear() { items.clear(); }
    void push_back(T item) { items.push_back(item); }
    iterator insert(iterator at, T item) { return items.insert(at, item); }
    iterator erase(iterator at) { return items.erase(at); }
    iterator erase(iterator first, iterator last) { return items.erase(first, last); }
    mutable std::list<T> items;
};

struct Store {
    static inline int alive = 0;
    Store() { ++alive; }
    ~Store() { --alive; }

    std::vector<int> vector;
    std::deque<int> deque;
    std::list<int> list;
    Chain<int> chain;
    std::array<int, 4> array{};
    std::vector<bool> bits;
    std::vector<float> floats;
    std::list<std::string> names;
    std::vector<Point> points;
    std::list<Point> path;
    std::vector<Tracked> tracked;
    std::vector<std::unique_ptr<Point>> owned;
    std::vector<std::vector<int>> rows;
    std::map<std::string, int> map;
    std::unordered_map<std::string, int> hashed;
    std::map<int, Point> places;
    std::map<int, Point*> links;
    std::set<int> set;
    std::unordered_set<int> bucket;
    std::set<Ranked> ranks;
    std::set<std::vector<int>> routes;
    int plain[4] = {};
    Point corners[2];
    int grid[2][3] = {};

    const Store& frozen() const { return *this; }
    void drop_second() { path.erase(std::next(path.begin())); }
    void rotate() { list.splice(list.end(), list, list.begin()); }
};
inline std::unique_ptr<Point> make_point(int x) { return std::make_unique<Point>(Point{x}); }

class Cloud {
public:
    explicit Cloud(int count) { for (int i = 0; i < count; ++i) points_.push_back({i}); }
    auto begin() { ++Work::steps; return points_.begin(); }
    auto end() { return points_.end(); }
    std::size_t size() const { return points_.size(); }
    Point& operator[](unsigned char i) { ++Work::steps; return points_[i]; }
private:
    std::vector<Point> points_;
};

template <class C> class Range {
public:
    explicit Range(int count) { for (int i = 0; i < count; ++i) items_.push_back(i); }
    auto begin() const { ++Work::steps; return items_.begin(); }
    auto end() const { return items_.end(); }
    std::size_t size() const { return items_.size(); }
private:
    C items_;
};
using Block = Range<std::vector<int>>;
using Linked = Range<std::list<int>>;

struct Tally {
    int& operator[](const std::string& key) { return counts_[key]; }
    std::size_t count(const std::string& key) const { return 256 * counts_.count(key); }
private:
    std::map<std::string, int> counts_;
};

// Each operation of a loop waits, for a limited time, until another thread has seen it wait.
struct Meeting {
    bool is_waiting() const { return waiting_; }
    void answer() { waiting_ = false; }
    bool missed = false;
protected:
    void wait() {
        waiting_ = true;
        for (int tries = 0; waiting_ && tries < 5000; ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        missed |= waiting_.exchange(false);
    }
private:
    std::atomic<bool> waiting_{false};
};

enum class Stage { begin, end, increment, compare, dereference };
template <Stage Waits> struct Feed : Meeting {
    template <Stage S> void reach() { if constexpr (S == Waits) wait(); }
    struct Cursor {
        Feed* feed;
        int at;
        int operator*() const { feed->template reach<Stage::dereference>(); return at; }
        Cursor& operator++() { feed->template reach<Stage::increment>(); ++at; return *this; }
        bool operator!=(const Cursor& other) const { feed->template reach<Stage::compare>(); return at != other.at; }
    };
    Cursor begin() { reach<Stage::begin>(); return {this, 0}; }
    Cursor end() { reach<Stage::end>(); return {this, 2}; }
};
using WaitsInBegin = Feed<Stage::begin>;
using WaitsInEnd = Feed<Stage::end>;
using WaitsInIncrement = Feed<Stage::increment>;
using WaitsInCompare = Feed<Stage::compare>;
using WaitsInDereference = Feed<Stage::dereference>;

}  // namespace member_containers
