// The subject of the extended rows. The functions do next to nothing, so that a call's time is the tool's.
#pragma once

#include <chrono>
#include <complex>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace extended {

struct Size {
    int width;
    int height;
};

struct Options {
    int retries;
    double timeout;
    bool verbose;
};

struct Window {
    Size size{640, 480};
};

class Node {
public:
    int id() const { return id_; }

private:
    int id_ = 11;
};

class Leaf : public virtual Node {
public:
    int weight = 2;
};

inline int id_of(const Node& node) { return node.id(); }

struct Token {
    explicit Token(int value) : value(value) {}
    int value;
};

inline std::unique_ptr<Token> issue(int value) { return std::make_unique<Token>(value); }
inline int redeem(std::unique_ptr<Token> token) { return token->value; }

inline long ticks(std::chrono::milliseconds time) { return time.count(); }
inline double real_part(std::complex<double> number) { return number.real(); }
inline std::size_t path_length(const std::filesystem::path& path) { return path.native().size(); }
inline std::size_t set_size(const std::set<int>& items) { return items.size(); }
inline std::size_t map_size(const std::map<std::string, int>& items) { return items.size(); }
inline std::size_t alternative(const std::variant<int, double, std::string>& value) { return value.index(); }

class Shape {
public:
    virtual ~Shape() = default;
    virtual int sides(int scale) const { return scale; }
    virtual int corners(int scale) const { return 3 * scale; }
};

struct Bag {
    std::vector<int> items{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
};

inline int last(const std::vector<int>& items) { return items.back(); }

class Digits {
public:
    std::vector<int>::const_iterator begin() const { return digits_.begin(); }
    std::vector<int>::const_iterator end() const { return digits_.end(); }

private:
    std::vector<int> digits_{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
};

inline bool divide(int a, int b, int& quotient) { return b && (quotient = a / b, true); }

inline int apply(const std::function<int(int)>& function, int value) { return function(value); }
inline int apply_pointer(int (*function)(int), int value) { return function(value); }

}  // namespace extended
