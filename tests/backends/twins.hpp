// One use of each common kind of argument and result.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace twins {

enum Flag { Low = 1, High = 300 };
enum class Colour { Red, Green };

struct Point {
    Point(int x = 0, int y = 0) : x(x), y(y) { ++alive; }
    Point(const Point& other) : Point(other.x, other.y) {}
    Point& operator=(const Point&) = default;
    ~Point() { --alive; }
    Point operator+(const Point& other) const { return {x + other.x, y + other.y}; }
    Point& shift(int by) { x += by; return *this; }
    int sum() const { return x + y; }
    int x, y;
    static inline int alive = 0;
};

struct Amount {
    Amount(std::int8_t) : kind("int8") {}
    Amount(long) : kind("long") {}
    Amount(double) : kind("double") {}
    Amount(bool) : kind("bool") {}
    std::string kind;
};

struct Peek {
    const Point* point;
    int x() const { return point->x; }
};

struct Box {
    Point& corner() { return inside; }
    const Point& corner() const { return inside; }
    const Box& frozen() const { return *this; }
    Peek peek() const { return {&inside}; }
    Point inside{3, 4};
};

struct Link {
    Link() = default;
    explicit Link(Point* point) : point(point) {}
    Link(const Link& other) : point(other.point) {}
    ~Link() {}
    int x() const { return point ? point->x : -1; }
    void aim(Point* target, bool fails = false) {
        point = target;
        if (fails) throw std::runtime_error("stored all the same");
    }
    void aim_at_all(std::vector<Point*> targets) { point = targets.back(); }
    void fill_from(int* numbers) { cells = numbers; }
    int& cell() { return *cells; }
    std::unique_ptr<Link> clone() const { return std::make_unique<Link>(*this); }
    int* cells = nullptr;
    Point* point = nullptr;
};

struct Padding {
    virtual ~Padding() = default;
    long padding = 0;
};

struct Animal {
    virtual ~Animal() = default;
    virtual int legs(int extra) const { return extra; }
    virtual double weigh(const Point& point) const { return point.x; }
    int age() const { return age_; }

private:
    int age_ = 5;
};

struct Dog : Padding, Animal {
    int legs(int extra) const override { return 4 + extra; }
};

inline Animal& same(Animal& animal) { return animal; }
inline Animal* stray() { static Dog dog; return &dog; }
inline int count_legs(const Animal& animal, int extra) { return animal.legs(extra); }
inline double weigh(const Animal& animal) { return animal.weigh(Point(2, 3)); }

inline std::uint8_t take_byte(std::uint8_t value) { return value; }
inline int take_int(int value) { return value; }
inline std::uint64_t take_unsigned(std::uint64_t value) { return value; }
inline float take_float(float value) { return value; }
inline double take_double(double value) { return value; }
inline bool take_bool(bool value) { return value; }
inline char take_char(char value) { return value; }
inline Flag take_flag(Flag value) { return value; }
inline Colour take_colour(Colour value) { return value; }
inline std::string take_text(const std::string& value) { return value; }
inline std::string take_cstring(const char* value) { return value ? value : "null"; }
inline int take_point(const Point& value) { return value.x; }
inline int take_mutable(Point& value) { return value.x; }
inline int take_pointer(const Point* value) { return value ? value->x : -1; }
inline int take_shared(std::shared_ptr<Point> value) { return value ? value->x : -1; }
inline int take_animal(const Animal& value) { return value.age(); }
inline std::string take_amount(const Amount& value) { return value.kind; }
inline std::optional<int> take_optional(std::optional<int> value) { return value; }
inline int take_maybe(std::optional<Point> value) { return value ? value->x : -1; }
inline int take_variant(const std::variant<std::int8_t, long, std::string>& value) { return value.index(); }
inline std::vector<short> take_shorts(std::vector<short> value) { return value; }
inline std::vector<float> take_floats(std::vector<float> value) { return value; }
inline std::vector<std::string> take_texts(std::vector<std::string> value) { return value; }
inline std::vector<Point> take_points(std::vector<Point> value) { return value; }
inline std::tuple<int, Point> take_pair(std::pair<int, std::string> value) { return {value.first, Point(1, 2)}; }
inline std::map<std::string, int> take_map(std::map<std::string, int> value) { return value; }
inline std::map<Colour, Point> take_keyed(const std::map<short, Point>& value) {
    return {{Colour::Green, value.empty() ? Point() : value.begin()->second}};
}
inline int take_pairs(const std::vector<std::pair<short, std::string>>& value) { return value.size(); }
inline double take_doubles(const double* value) { return value ? 1 : 0; }
inline int take_bytes(const std::uint8_t* value) { return value ? 1 : 0; }
inline int take_memory(void* value) { return value ? 1 : 0; }
inline float take_three(const float (&value)[3]) { return value[2]; }
inline double take_span(std::span<const double> value) { return value.empty() ? -1 : value.back() + value.size(); }
inline int take_two(std::span<int, 2> value) { return value[1]; }
inline int take_out_short(short& value) { return value -= 2; }
inline bool take_out_float(float& value) { return (value += 0.5f) > 1; }
inline void take_out_bool(bool& value) { value = !value; }
inline void take_out_unsigned(std::uint64_t& value) { --value; }
inline std::unique_ptr<Animal> take_unique_of(bool value) { return value ? std::make_unique<Dog>() : nullptr; }
inline std::shared_ptr<const Animal> take_shared_of(bool value) { return value ? std::make_shared<Dog>() : nullptr; }
inline int take_function(const std::function<int(int)>& value) { return value ? value(20) : -1; }

inline std::string take_any(std::int16_t) { return "int16"; }
inline std::string take_any(std::uint32_t) { return "uint32"; }
inline std::string take_any(double) { return "double"; }
inline std::string take_any(bool) { return "bool"; }
inline std::string take_any(char) { return "char"; }
inline std::string take_any(Colour) { return "colour"; }
inline std::string take_any(const std::string&) { return "text"; }
inline std::string take_any(Point&) { return "point"; }
inline std::string take_any(const Point&) { return "const point"; }
inline std::string take_any(const std::vector<int>&) { return "ints"; }
inline std::string take_any(const std::vector<double>&) { return "doubles"; }
inline std::string take_any(const std::function<int(int)>&) { return "unary"; }
inline std::string take_any(const std::function<int(int, int)>&) { return "binary"; }

inline std::string take_wide(long) { return "long"; }
inline std::string take_wide(unsigned long) { return "unsigned long"; }
inline std::string take_wide(double) { return "double"; }
inline std::vector<std::uint64_t> take_wides(std::vector<std::uint64_t> value) { return value; }

inline int next_ticket() { static int ticket = 0; return ++ticket; }
inline int defaults(int a, int b = 20, int ticket = next_ticket(), const Point& point = Point(7, 8)) {
    return a + b + 100 * ticket + 10000 * point.x;
}

inline int lend(const std::function<int(const Point&)>& function) { return function(Point(6, 7)); }

// An array has the protocols of a number, and only its length tells that it is none.
inline int take_many_or_one(const double*) { return 1; }
inline int take_many_or_one(long) { return 2; }
inline int take_many_or_one(std::optional<double>) { return 3; }
inline int take_many_or_one(std::complex<double>) { return 4; }
inline int take_many_or_one(const Amount&) { return 5; }
inline int scale(const double*, const Amount&) { return 1; }
inline int scale(const Amount&, const Amount&) { return 2; }

struct Tagged { virtual ~Tagged() = default; long tag = 0; };
struct Mixed : Tagged, std::out_of_range { Mixed() : std::out_of_range("mixed") {} };

inline double fail(int how) {
    if (how == 1) throw std::invalid_argument("bad \xff");
    if (how == 2) throw Mixed();
    if (how == 3) throw 7;
    if (how == 4) throw "text";
    return 0;
}

}  // namespace twins
