// What is only declared here is in watched.cpp, a shared library of its own.
#pragma once
#include <list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace watched {

struct handle;
handle* open_handle(int value);
int value_of(handle* given);
handle* part_of(handle* given);
handle* grow(handle* given, std::size_t bytes);
void drop(handle* given);
void drop_by_table(handle* given);
void drop_by_copied_table(handle* given);
void drop_on_thread(handle* given);
bool tables_hold_free();

struct Node {
    static inline int alive = 0;
    explicit Node(int value) : value(value) { ++alive; }
    Node(const Node&) = delete;
    virtual ~Node() { --alive; }
    Node* add(int child) { return children_.emplace_back(std::make_unique<Node>(child)).get(); }
    Node* child(int index) const { return children_.at(index).get(); }
    void adopt(Node* child);
    void clear();
    void clear_inline() { children_.clear(); }
    int value;

private:
    std::vector<std::unique_ptr<Node>> children_;
};

struct alignas(64) Aligned { int value = 7; };
inline Aligned* new_aligned() { return new Aligned; }
inline Aligned* new_aligned_array() { return new Aligned[3] + 1; }
inline void delete_aligned(Aligned* given) { delete given; }
inline void delete_aligned_array(Aligned* given) { delete[] (given - 1); }

struct Counted {
    static inline int alive = 0;
    Counted() { ++alive; }
    ~Counted() { --alive; }
    void ref() const { ++count_; }
    void unref() const { if (!--count_) delete this; }

private:
    mutable int count_ = 0;
};

class Samples {
public:
    std::span<double> view() { return values_; }
    double& at(int index) { return values_.at(index); }
    void resize(int count) { values_.resize(count, 2.0); }

private:
    std::vector<double> values_ = std::vector<double>(4, 1.0);
};

class Registry {
public:
    void put(int key) { map_[key] = key; }
    void erase(int key) { map_.erase(key); }
    auto begin() const { return map_.begin(); }
    auto end() const { return map_.end(); }

private:
    std::map<int, int> map_;
};

class Numbers {
public:
    void push(int value) { values_.push_back(value); }
    void pop() { values_.pop_back(); }
    auto begin() const { return values_.begin(); }
    auto end() const { return values_.end(); }

private:
    std::vector<int> values_;
};

// It has an iterator of its own.
class Chain {
    struct Link {
        int value;
        std::unique_ptr<Link> next;
    };

public:
    struct Iterator {
        int operator*() const { return link->value; }
        void operator++() { link = link->next.get(); }
        bool operator!=(const Iterator& other) const { return link != other.link; }
        const Link* link;
    };
    void push(int value) { first_.reset(new Link{value, std::move(first_)}); }
    void pop() { first_ = std::move(first_->next); }
    Iterator begin() const { return {first_.get()}; }
    Iterator end() const { return {nullptr}; }

private:
    std::unique_ptr<Link> first_;
};

}  // namespace watched
