// Templates that Python calls with no brackets.
#pragma once
#include <chrono>
#include <complex>
#include <cstring>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace deduction {
enum class Side { left, right };
struct Note { std::string text; int edits = 0; };

namespace detail {
template <class T> inline const std::string name = "other";
template <> inline const std::string name<bool> = "bool";
template <> inline const std::string name<int> = "int";
template <> inline const std::string name<long> = "long";
template <> inline const std::string name<float> = "float";
template <> inline const std::string name<double> = "double";
template <> inline const std::string name<std::complex<double>> = "complex";
template <> inline const std::string name<std::string> = "string";
template <> inline const std::string name<std::filesystem::path> = "path";
template <> inline const std::string name<std::set<int>> = "set of int";
template <> inline const std::string name<std::map<std::string, double>> = "map of double";
template <> inline const std::string name<std::tuple<int, std::string>> = "tuple of two";
template <> inline const std::string name<Side> = "Side";
template <> inline const std::string name<Note> = "Note";
}
template <class T> std::string type_of(const T&) { return detail::name<T>; }
template <class T> std::string type_of(const std::vector<T>&) { return "vector of " + type_of(T()); }
template <class A, class B> std::string types_of(A a, B b) { return type_of(a) + ", " + type_of(b); }
template <class T> T larger(T a, T b) { return a < b ? b : a; }
template <class Char> std::size_t text_length(const Char* text) { return std::strlen(text); }
template <class Range> auto total(const Range& range) {
    typename Range::value_type sum{};
    for (const auto& item : range) sum += item;
    return sum;
}
inline auto halve(auto number) { return number / 2; }

template <class T> bool is_lvalue(T&&) { return std::is_lvalue_reference_v<T>; }
template <class T> void edit(T& thing) { ++thing.edits; }
template <class T> std::decay_t<T> relay(T&& thing) { return std::forward<T>(thing); }
template <class T> T& longer(T& a, T& b) { return a.text.size() < b.text.size() ? b : a; }

template <class Rep, class Period> long milliseconds(std::chrono::duration<Rep, Period> span) {
    return std::chrono::duration_cast<std::chrono::milliseconds>(span).count();
}
template <class Span> auto next_day(std::chrono::time_point<std::chrono::system_clock, Span> when) {
    return when + std::chrono::hours(24);
}

struct Cell {
    Cell() = default;
    template <class T> Cell(const T& value) : held(detail::name<T>) {}
    template <class T> void store(const T&) { held = detail::name<T>; }
    std::string held = "nothing";
};
inline std::string held_by(const Cell& cell) { return cell.held; }
struct Sheet {
    Cell& operator[](const std::string& key) { return cells_[key]; }
private:
    std::map<std::string, Cell> cells_;
};
struct Log {
    template <class T> Log& operator<<(const T& value) { return text += type_of(value) + ";", *this; }
    std::string text;
};
struct Reading {
    double level = 0;
    template <class T> requires std::is_arithmetic_v<T> explicit operator T() const { return T(level); }
};
template <class T> struct Length {
    explicit Length(T value) : value(value) {}
    template <class U> Length(const Length<U>& other) : value(T(other.value)) {}
    T value;
};
template <class A, class B> auto operator+(Length<A> a, Length<B> b) { return Length(a.value + b.value); }
template <class A, class B> struct Pair {
    Pair(A first, B second) : first(first), second(second) {}
    A first;
    B second;
};
template <class T> struct Series {
    template <class Range> explicit Series(const Range& range) : items(range.begin(), range.end()) {}
    std::vector<T> items;
};
template <class Range> Series(const Range&) -> Series<typename Range::value_type>;

struct Label { Label(const std::string&) {} };
inline std::string route(double) { return "plain"; }
inline std::string route(const Label&) { return "label"; }
template <class T> std::string route(const T&) { return "template"; }

template <class T> T cube(T n);  // defined in deduction.cpp
extern template int cube<int>(int);
template <class T> struct Tally { T count{}; T bump() { return ++count; } };
extern template struct Tally<long>;
template <class T> T negated(T n) { return -n; }
template double negated<double>(double);
template <class T> std::string greet(T) { return "hello"; }
template <> inline std::string greet<bool>(bool) { return "yes"; }
}
