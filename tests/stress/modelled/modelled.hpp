// The containers and trees that `model.py` has in Python. Each name is long enough to be on the heap.
#pragma once
#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace modelled {

inline std::string name_for(int n) { return "the object with the number " + std::to_string(n); }

inline int alive_ = 0;
inline int alive() { return alive_; }

namespace detail {
// Counts objects. One with a negative number refuses to be copied.
struct Counted {
    explicit Counted(int n) : fragile(n < 0) { ++alive_; }
    Counted(const Counted& other) : fragile(other.checked()) { ++alive_; }
    Counted(Counted&& other) noexcept : fragile(other.fragile) { ++alive_; }
    Counted& operator=(const Counted& other) { return fragile = other.checked(), *this; }
    Counted& operator=(Counted&&) = default;
    ~Counted() { --alive_; }
    bool checked() const { return fragile ? throw std::runtime_error("it cannot be copied") : false; }
    bool fragile;
};
}  // namespace detail

struct Part : private detail::Counted {
    explicit Part(int n = 0) : Counted(n), n(n), name(name_for(n)) {}
    int n;
    std::string name;
};

struct Item : private detail::Counted {
    explicit Item(int n = 0) : Counted(n), n(n), name(name_for(n)), part(n + 1), parts(1, Part(n < 0 ? 0 : n + 2)) {}
    int n;
    std::string name;
    Part part;
    std::vector<Part> parts;
    Part& first_part() { return parts.front(); }
    void pop_parts() { parts.pop_back(); }
};

// It can only be moved.
struct Solo : private detail::Counted {
    explicit Solo(int n) : Counted(n), n(n), name(name_for(n)) {}
    Solo(Solo&&) = default;
    Solo& operator=(Solo&&) = default;
    int n;
    std::string name;
};

// It can be neither moved nor copied.
struct Pinned : private detail::Counted {
    explicit Pinned(int n) : Counted(n), n(n), name(name_for(n)) {}
    Pinned(const Pinned&) = delete;
    int n;
    std::string name;
};

struct Key {
    explicit Key(int n) : n(n), name(name_for(n)) {}
    bool operator<(const Key& other) const { return n < other.n; }
    int n;
    std::string name;
};

struct Box {
    Box() = default;
    Box(const Box&) = delete;

    Item item;
    std::vector<Item> vec;
    std::deque<Item> deq;
    std::list<Item> lst;
    std::map<int, Item> ordered;
    std::unordered_map<int, Item> hashed;
    std::set<Key> keys;
    Item fixed[2];
    std::array<Item, 2> pair;
    std::optional<Item> maybe;
    std::variant<Item, Part> either;
    std::unique_ptr<Item> sole;
    std::vector<std::vector<Item>> rows;
    std::map<int, std::vector<Item>> groups;
    std::vector<std::unique_ptr<Item>> owned;
    std::vector<Solo> solos;
    std::list<Pinned> pins;

    // Returns whether the elements moved.
    bool push_vec(int n) {
        const bool is_full = vec.size() == vec.capacity();
        vec.emplace_back(n);
        return is_full;
    }
    void pop_vec() { vec.pop_back(); }
    void shift_vec() { vec.erase(vec.begin()); }
    void renew_vec(int n) { vec.pop_back(), vec.emplace_back(n); }
    void clear_vec() { vec.clear(); }
    void unshift_deq(int n) { deq.emplace_front(n); }
    void push_deq(int n) { deq.emplace_back(n); }
    void shift_deq() { deq.pop_front(); }
    void pop_deq() { deq.pop_back(); }
    void push_lst(int n) { lst.emplace_back(n); }
    void shift_lst() { lst.pop_front(); }
    void put_ordered(int key, int n) { ordered.try_emplace(key, n); }
    void erase_ordered(int key) { ordered.erase(key); }
    void put_hashed(int key, int n) { hashed.try_emplace(key, n), hashed.rehash(n % 64); }
    void erase_hashed(int key) { hashed.erase(key); }
    void clear_keys() { keys.clear(); }
    void reset_maybe() { maybe.reset(); }
    void emplace_maybe(int n) { maybe.emplace(n); }
    void emplace_either(int n) { either.emplace<Part>(n); }
    void reset_sole() { sole.reset(); }
    void emplace_sole(int n) { sole = std::make_unique<Item>(n); }
    void pop_rows() { rows.pop_back(); }
    void push_owned(int n) { owned.push_back(std::make_unique<Item>(n)); }
    void shift_owned() { owned.erase(owned.begin()); }
    void push_pins(int n) { pins.emplace_back(n); }
    void bump_vec() { for (Item& each : vec) ++each.n; }

    Item& at_vec(int index) { return vec[index]; }
    Item& at_deq(int index) { return deq[index]; }
    Item& at_lst(int index) { return *std::next(lst.begin(), index); }
    Item* at_ordered(int key) { return &ordered.at(key); }
    Item* at_owned(int index) { return owned[index].get(); }
    Item& in_maybe() { return *maybe; }
    Item* in_sole() { return sole.get(); }
};

inline void pop_last(std::vector<Item>& items) { items.pop_back(); }
inline void bump_all(std::vector<Item>& items) { for (Item& each : items) ++each.n; }

// It hides its container, and frees the storage whenever that changes.
class Shelf {
public:
    void add(int n) {
        std::vector<Part> more = parts_;
        more.emplace_back(n);
        parts_.swap(more);
    }
    void clear() { std::vector<Part>().swap(parts_); }
    void bump() { for (Part& each : parts_) ++each.n; }
    std::size_t size() const { return parts_.size(); }
    Part& operator[](std::size_t index) { return parts_[index]; }
    auto begin() { return parts_.begin(); }
    auto end() { return parts_.end(); }

private:
    std::vector<Part> parts_;
};

class Node {
public:
    explicit Node(int n) : n(n), name(name_for(n)), part(n + 1) {}
    Node(const Node&) = delete;
    int n;
    std::string name;
    Part part;
    std::vector<Part> parts;

    int count() const { return children_.size(); }
    Node* child(int index) const { return children_.at(index).get(); }
    Node* parent() const { return parent_; }
    Node* add(int n) { return adopt(std::make_unique<Node>(n)); }
    Node* adopt(std::unique_ptr<Node> child) {
        child->parent_ = this;
        return children_.emplace_back(std::move(child)).get();
    }
    std::unique_ptr<Node> detach(int index) {
        auto taken = std::move(children_.at(index));
        children_.erase(children_.begin() + index);
        taken->parent_ = nullptr;
        return taken;
    }
    void remove(int index) { detach(index); }
    void clear() { children_.clear(); }

private:
    Node* parent_ = nullptr;
    std::vector<std::unique_ptr<Node>> children_;
};

class Document {
public:
    explicit Document(int n) { load(n); }
    void load(int n) { root_.reset(), root_ = std::make_unique<Node>(n); }
    Node* root() { return root_.get(); }

private:
    std::unique_ptr<Node> root_;
};

}  // namespace modelled
