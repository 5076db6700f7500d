// What every tool binds. The functions do next to nothing, so that a call's time is the tool's.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace subject {

struct Point {
    Point(double x, double y) : x(x), y(y) {}
    double x;
    double y;
};

class Counter {
public:
    int size() const { return size_; }
    int at(int index) const { return size_ + index; }
    double mix(int a, double b, long c) const { return a + b + c; }
    double distance(const Point& point) const { return point.x - corner_.x; }
    Point copy() const { return corner_; }
    Point& corner() { return corner_; }

    int count = 7;

private:
    Point corner_{1, 2};
    int size_ = 3;
};

class Shape {
public:
    virtual ~Shape() = default;
    virtual int sides(int scale) const { return scale; }
};

inline int add(int a, int b) { return a + b; }
inline int scale(int value, int factor) { return value * factor; }
inline std::string echo(const std::string& text) { return text; }

inline int pick(const Point&) { return 1; }
inline int pick(const Counter&) { return 2; }
inline int pick(const std::string&) { return 3; }
inline int pick(double) { return 4; }

inline double total(const std::vector<double>& values) { return values.front() + values.back(); }

// Every tool that can releases the GIL around this one, since it runs code that the header does not show.
int out_of_line(int value);

inline int apply(const std::function<int(int)>& function, int value) { return function(value); }
inline int count_sides(const Shape& shape, int scale) { return shape.sides(scale); }

inline int refuse(int value) {
    if (value) throw std::runtime_error("refused");
    return value;
}

}  // namespace subject
