// Functions that are given a container which is already in C++.
#pragma once
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace in_place {

struct Point {
    explicit Point(int x) : x(x) { ++alive; }
    Point(const Point& other) : x(other.x) { ++alive, ++copies; }
    Point& operator=(const Point&) = default;
    ~Point() { --alive; }
    int x;
    static inline int alive = 0, copies = 0;
};

using Points = std::vector<Point>;
using Numbers = std::vector<int>;

struct Store {
    Points points{Point(1), Point(2)};
    Numbers numbers{1, 2, 3};
    std::map<std::string, int> ages{{"a", 1}};
    std::set<int> marks{4, 5};
    std::array<Point, 1> corner{Point(7)};
    std::vector<Numbers> rows{{1}, {2, 3}};

    bool is_mine(const Points& given) const { return &given == &points; }
    bool points_at_mine(const Points* given = nullptr) const { return given == &points; }
    bool has_these(const std::map<std::string, int>& a, const std::set<int>& m, const std::array<Point, 1>& c) const {
        return &a == &ages && &m == &marks && &c == &corner;
    }
    void add_all(const Numbers& more) {
        for (int each : more) numbers.push_back(each), numbers.shrink_to_fit();
    }
    const Store& frozen() const { return *this; }
};

struct Sole {
    Sole() { items.push_back(std::make_unique<Point>(9)); }
    std::vector<std::unique_ptr<Point>> items;
};

class Reader {
public:
    explicit Reader(const Points& points) : points_(points) {}
    int size() const { return points_.size(); }

private:
    const Points& points_;
};

inline std::uintptr_t where(const Numbers& numbers) { return std::uintptr_t(numbers.data()); }
inline const Point& first(const Points& points) { return points.front(); }
inline const Point& first_at(const Points* points) { return points->front(); }
inline Point& last(Points& points) { return points.back(); }
inline int shrunk(Points points) { points.pop_back(); return points.size(); }
inline int moved_from(Numbers&& numbers) { return Numbers(std::move(numbers)).size(); }
inline void grow(Numbers& numbers) { numbers.push_back(numbers.size()); }
inline bool grow_at(Numbers* numbers = nullptr) { return numbers && (grow(*numbers), true); }
inline int peek(const std::vector<std::unique_ptr<Point>>& items) { return items[0]->x; }
inline int consume(std::vector<std::unique_ptr<Point>> items) { return items.size(); }
inline void each(const Numbers& numbers, const std::function<void(int)>& visit) { for (int n : numbers) visit(n); }
inline std::string kind(const Numbers&) { return "vector"; }
inline std::string kind(const std::deque<int>&) { return "deque"; }

}  // namespace in_place
