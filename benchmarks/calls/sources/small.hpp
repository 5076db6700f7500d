// The package whose import is timed.
#pragma once

#include <string>
#include <vector>

namespace small {

struct Point {
    Point(double x, double y) : x(x), y(y) {}
    double dot(const Point& other) const { return x * other.x + y * other.y; }
    double x;
    double y;
};

class Counter {
public:
    void add(int amount) { total_ += amount; }
    int total() const { return total_; }

private:
    int total_ = 0;
};

inline int add(int a, int b) { return a + b; }
inline std::string greet(const std::string& name) { return "hello, " + name; }
inline double first(const std::vector<double>& values) { return values.at(0); }

}  // namespace small
