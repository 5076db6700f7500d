#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#define GEOMETRY_VERSION 2

namespace geometry {

/// This comment stays out of the package.
struct Point {
    int x = 0;
    int y = 0;
};

class Path {
public:
    Path() = default;
    Path(const Path&) = default;
    Path(Path&&) = default;
    Path& operator=(const Path&) = default;

    std::size_t length() const noexcept { return steps_.size(); }
    void extend(const std::vector<int>& steps) { steps_.insert(steps_.end(), steps.begin(), steps.end()); }
    std::vector<int> steps() const { return steps_; }
    const int* first() const { return steps_.data(); }
    Point& origin() { return origin_; }
    Point& origin_copy() { return origin_; }
    Point& origin_view() { return origin_; }
    Point* origin_pointer() { return &origin_; }
    void find_origin(Point** found) { *found = &origin_; }
    void aim_at_origin(Point*& found) { found = &origin_; }

    int id = 0;

private:
    std::vector<int> steps_;
    Point origin_;
};

struct Handle {
    int secret = 7;
};

struct Unnamed {};

inline Handle* handle() { static Handle only; return &only; }
inline int secret_of(const Handle* handle) { return handle->secret; }
inline std::size_t consume(Path path) { return path.length(); }
inline int low_byte(int value) { return value; }
inline int flag() { return 2; }
inline double truncated(double value) { return value; }
inline double wrapped(double value) { return value; }

}  // namespace geometry
