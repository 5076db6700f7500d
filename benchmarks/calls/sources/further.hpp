// The subject of the further rows. The functions do next to nothing, so that a call's time is the tool's.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace further {

struct Vec {
    Vec(int x, int y) : x(x), y(y) {}
    Vec operator+(const Vec& other) const { return {x + other.x, y + other.y}; }
    bool operator==(const Vec& other) const { return x == other.x && y == other.y; }
    Vec& operator+=(const Vec& other) { return x += other.x, y += other.y, *this; }
    static int dimensions() { return 2; }

    static inline int precision = 6;
    int x;
    int y;
};

inline int verbosity = 3;

inline int padded(int value, int left = 1, int right = 2) { return left + value + right; }
inline double many(int a, int b, int c, int d, int e, double f, double g, double h, long i, bool j) {
    return a + b + c + d + e + f + g + h + i + j;
}
inline int kind(int) { return 1; }
inline int kind(double) { return 2; }
inline int kind(const std::string&) { return 3; }
inline int kind(const Vec&) { return 4; }
inline long first(const std::vector<long>& values) { return values.front(); }

enum class Colour { red, green, blue };
inline Colour after(Colour colour) { return colour == Colour::red ? Colour::green : Colour::blue; }
inline bool opposite(bool value) { return !value; }
inline char next_letter(char letter) { return letter + 1; }
inline std::uint64_t flip_lowest(std::uint64_t bits) { return bits ^ 1; }
inline double halve(double value) { return value / 2; }
inline int twice(int value) { return 2 * value; }

inline std::size_t view_length(std::string_view text) { return text.size(); }
inline std::size_t byte_count(const std::string& data) { return data.size(); }
inline std::string echo(const std::string& text) { return text; }

inline int or_zero(std::optional<int> value) { return value.value_or(0); }
inline std::optional<int> if_even(int value) { return value % 2 ? std::nullopt : std::optional(value); }
inline std::tuple<int, double, std::string> record(int id) { return {id, 2.5, "three"}; }
inline std::map<std::string, long> ranks() { return {{"one", 1}, {"two", 2}, {"three", 3}}; }
inline std::set<int> primes() { return {2, 3, 5}; }
inline std::vector<std::string> echo_words(const std::vector<std::string>& words) { return words; }
inline int last_x(const std::vector<Vec>& points) { return points.back().x; }
inline std::vector<Vec> repeat(const Vec& point, int count) { return std::vector<Vec>(count, point); }
inline std::vector<std::vector<double>> echo_rows(const std::vector<std::vector<double>>& rows) { return rows; }
inline void mark_first(std::vector<double>& values) { values.front() = -1; }
inline double ends(std::span<const double> values) { return values.front() + values.back(); }

inline std::chrono::system_clock::time_point moment(long seconds) {
    return std::chrono::system_clock::time_point(std::chrono::seconds(seconds));
}
inline std::chrono::milliseconds delay(long count) { return std::chrono::milliseconds(count); }
inline std::filesystem::path location() { return "/usr/share/dict"; }

struct Metres {
    Metres(double value) : value(value) {}
    double value;
};
inline double in_feet(const Metres& length) { return length.value * 3.25; }

struct Engine {
    int power = 90;
};
inline std::shared_ptr<Engine> shared_engine() { return std::make_shared<Engine>(); }
inline int power_of(std::shared_ptr<Engine> engine) { return engine->power; }

class Car {
public:
    void attach(Engine* engine) { engine_ = engine; }
    int power() const { return engine_->power; }
    Car& with_seats(int count) { return seats = count, *this; }
    const std::string& label() const { return name; }

    int seats = 2;
    std::string name = "roadster";
    Vec position{0, 0};
    std::map<std::string, int> parts{{"door", 2}, {"seat", 2}, {"wheel", 4}};
    std::vector<int> trips{1, 2, 3};
    int pressures[4] = {30, 31, 32, 33};

private:
    Engine* engine_ = nullptr;
};

class Series {
public:
    std::size_t size() const { return values_.size(); }
    int operator[](std::size_t index) const { return values_[index]; }
    bool contains(int value) const { return value >= values_.front() && value <= values_.back(); }
    std::vector<int>::const_iterator begin() const { return values_.begin(); }
    std::vector<int>::const_iterator end() const { return values_.end(); }

private:
    std::vector<int> values_{10, 11, 12, 13, 14};
};

struct Animal {
    virtual ~Animal() = default;
    int legs = 4;
};
struct Tagged {
    int tag() const { return number; }
    int number = 17;
};
struct Dog : Animal, Tagged {};
inline std::unique_ptr<Animal> adopt() { return std::make_unique<Dog>(); }

class Listener {
public:
    virtual ~Listener() = default;
    virtual int moved(const std::string& name, const Vec& to, double speed) { return name.size() + to.x + speed; }
    virtual int volume(int level) const { return level; }
};

inline int with_point(const std::function<int(const Vec&)>& function) { return function(Vec(3, 4)); }
inline std::string with_text(const std::function<std::string(const std::string&)>& function) { return function("text"); }
inline int notify(Listener& listener) { return listener.moved("car", Vec(3, 4), 1.5); }
inline int volume_of(const Listener& listener, int level) { return listener.volume(level); }

}  // namespace further

template <>
struct std::hash<further::Vec> {
    std::size_t operator()(const further::Vec& point) const { return 31 * point.x + point.y; }
};
