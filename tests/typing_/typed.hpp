#pragma once
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

/// One declaration of each kind that a stub has to describe.
namespace typed {

enum class Colour { red, green };
enum Flag { quiet = 1, loud = 2 };
constexpr int limit = 7;
inline double scale = 1.5;

struct Point {
    double x = 0, y = 0;
    Point operator+(const Point& other) const { return {x + other.x, y + other.y}; }
    bool operator==(const Point& other) const { return x == other.x && y == other.y; }
    friend Point operator*(double k, const Point& p) { return {k * p.x, k * p.y}; }
};

struct Metres {
    Metres(double value) : value(value) {}
    double value;
};

/// Something to draw.
class Shape {
public:
    enum class Fill { none, solid };
    struct Style { int width = 1; };

    explicit Shape(std::string name, int sides = 3) : name(name), sides(sides) {}
    virtual ~Shape() = default;
    /// How much it covers.
    virtual double area() const { return 0; }
    Style style() const { return {}; }
    Fill fill() const { return Fill::solid; }
    Shape* parent() { return nullptr; }
    static Shape unit() { return Shape("unit"); }
    static int pick(int n) { return n; }
    std::string pick(std::string text) const { return text; }

    /// What it is called.
    std::string name;
    const int sides;
    std::vector<int> tags;
    int corners[2] = {};
    std::set<int> layers;
    std::map<std::string, int> sizes{{"a", 1}};
    static inline int made = 0;
};

struct Square : Shape {
    Square() : Shape("square", 4) {}
    double area() const override { return 1; }
};

struct Path {
    std::vector<Point> points{{1, 2}};
    std::size_t size() const { return points.size(); }
    const Point* begin() const { return points.data(); }
    const Point* end() const { return points.data() + points.size(); }
    const Point& operator[](std::size_t i) const { return points[i]; }
};

struct Failure : std::runtime_error {
    Failure() : std::runtime_error("failed") {}
    int code() const { return 3; }
};

struct Shadows {
    std::string str() const { return "s"; }
    std::vector<int> list() const { return {1}; }
    std::map<std::string, int> dict() const { return {}; }
    int property = 0;
    static int staticmethod() { return 1; }
    std::string cxxmirror() const { return "c"; }
    std::optional<int> maybe() const { return 1; }
    typed::Point Point() const { return {}; }
    int close() const { return 1; }
    int lambda(int from) const { return from; }
};

struct Listener {
    virtual ~Listener() = default;
    virtual int hear(const std::string& word, const std::vector<int>& numbers) { return 0; }
    double& level() { return levels[0]; }
    double levels[2] = {1, 2};
    std::optional<int> limit;
};
inline double first(std::array<double, 2> pair) { return pair[0]; }

inline double twice(double x) { return 2 * x; }
inline int twice(int x) { return 2 * x; }
inline std::string twice(const std::string& x) { return x + x; }
inline std::string describe(int n) { return std::to_string(n); }
inline double describe(const Point& point, double weight = 1) { return point.x * weight; }
inline std::string rows(const std::vector<double>&) { return "doubles"; }
inline int rows(const std::vector<int>&) { return 1; }
inline double maybe(std::optional<double>) { return 1; }
inline std::string maybe(int) { return "int"; }
inline double measure(Metres) { return 1; }
inline std::string measure(double) { return "double"; }
inline int sort_of(const Shape&) { return 0; }
inline std::string sort_of(const Square&) { return "square"; }

/// Repeats a text.
inline std::string repeat(const std::string& text, int times = 2, Colour colour = Colour::red) {
    return times > 0 ? text + repeat(text, times - 1, colour) : "";
}
inline Colour next(Colour) { return Colour::green; }
inline int volume(Flag flag) { return flag; }
inline double length(Metres metres) { return metres.value; }
inline int sum(const std::vector<int>& numbers) { return static_cast<int>(numbers.size()); }
inline std::map<std::string, std::vector<Point>> groups() { return {{"a", {{1, 2}}}}; }
inline int count(const std::map<std::string, int>& table) { return static_cast<int>(table.size()); }
inline std::set<int> set(const std::set<int>& items) { return items; }
inline std::tuple<int, std::string> tuple() { return {1, "a"}; }
inline std::variant<int, std::string> either() { return 1; }
inline std::optional<int> half(std::optional<int> n) { return n; }
inline std::shared_ptr<Shape> share() { return std::make_shared<Square>(); }
inline bool divide(int a, int b, int& quotient) { return b && (quotient = a / b, true); }
inline int apply(std::function<int(int, const std::string&)> f) { return f(1, "a"); }
inline void each(std::function<void(const Point&)> f) { f({}); }
inline std::function<int(int)> adder(int n) { return [n](int m) { return n + m; }; }

namespace geo {
struct Point { int row = 0; };
inline Point locate(const typed::Point&) { return {}; }
namespace deep {
inline int depth() { return 2; }
}
}

}
