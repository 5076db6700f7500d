// C++ as libraries write it.
#pragma once
#include <list>
#include <source_location>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace cpp_habits::free_begin_end {
struct Bag { std::vector<int> items{1, 2}; };
inline std::vector<int>::const_iterator begin(const Bag& bag) { return bag.items.begin(); }
inline std::vector<int>::const_iterator end(const Bag& bag) { return bag.items.end(); }
}

namespace cpp_habits::container_as_base {
struct Route : std::vector<int> {
    using std::vector<int>::vector;
    int hops() const { return int(size()) - 1; }
};
inline Route shortest() { return {4, 5, 6}; }
inline void go_home(std::vector<int>& stops) { stops.push_back(0); }
}

namespace cpp_habits::conversion_operator_argument {
struct Point { double x, y; };
struct OnAxis {
    double distance;
    operator Point() const { return {distance, 0}; }
};
inline double x_of(const Point& point) { return point.x; }
}

namespace cpp_habits::str_from_conversion {
struct Word { operator std::string() const { return "word"; } };
struct Sign { operator const char*() const { return "sign"; } };
}

namespace cpp_habits::aggregate_with_base {
struct Named { std::string name; };
struct Member : Named { int age = 0; };
}

namespace cpp_habits::const_rvalue_result {
struct Stamp { int day = 4; };
struct Holder {
    Stamp stamp;
    const Stamp&& take() const { return std::move(stamp); }
};
}

namespace cpp_habits::defaulted_unbound_parameter {
#if !defined(__clang__) || __clang_major__ >= 16
inline int note(const std::string& text, std::source_location where = std::source_location::current()) {
    return where.line() > 0 ? int(text.size()) : -1;
}
#endif
}

namespace cpp_habits::vector_and_span_overloads {
struct Item { int n = 0; };
inline int count(std::vector<Item> items) { return items.size(); }
inline int count(std::span<const Item> items) { return items.size(); }
}

namespace cpp_habits::protected_members {
class Task {
public:
    virtual ~Task() = default;
    int run() { step(); return progress_; }
protected:
    virtual void step() = 0;
    int progress_ = 0;
};
}

namespace cpp_habits::more {
struct Chain {
    std::list<int> links{1, 2, 3};
    auto begin() const { return links.begin(); }
    auto end() const { return links.end(); }
    auto rbegin() const { return links.rbegin(); }
    auto rend() const { return links.rend(); }
};
class Account {
public:
    int balance() const { return cents_; }
protected:
    void credit(int cents) { cents_ += cents; }
    int cents_ = 0;
};
}
