// Each template has a plain twin with the signature of the instance that is timed.
#pragma once
#include <string>
#include <vector>

namespace subject {
template <class T> class Stack {
public:
    void push(const T& item) { items_.push_back(item); }
    T pop() { T item = items_.back(); items_.pop_back(); return item; }
    const T& top() const { return items_.back(); }
    std::size_t size() const { return items_.size(); }
    bool empty() const { return items_.empty(); }
private:
    std::vector<T> items_;
};

template <class T> T larger(T a, T b) { return a < b ? b : a; }
inline int larger_int(int a, int b) { return a < b ? b : a; }
inline double larger_double(double a, double b) { return a < b ? b : a; }
inline std::string larger_text(std::string a, std::string b) { return a < b ? b : a; }

template <class T> T total(const std::vector<T>& items) { T sum{}; for (T each : items) sum += each; return sum; }
inline double total_double(const std::vector<double>& items) { return total(items); }

struct Dial {
    double level = 2.5;
    template <class T> T get() const { return T(level); }
    int get_int() const { return int(level); }
    std::vector<int> get_vector() const { return get<std::vector<int>>(); }
    template <class T> void set(T value) { level = value; }
    void set_double(double value) { level = value; }
};
template <class T> double level_of(const T& dial) { return dial.level; }
inline double level_of_dial(const Dial& dial) { return dial.level; }

template <class T> struct Box {
    explicit Box(T value) : value(value) {}
    T get() const { return value; }
    T value;
};
template <class A, class B> auto operator+(const Box<A>& a, const Box<B>& b) { return a.value + b.value; }
struct IntBox {
    explicit IntBox(int value) : value(value) {}
    int get() const { return value; }
    int value;
};
inline int operator+(const IntBox& a, const IntBox& b) { return a.value + b.value; }

struct Cell {
    Cell() = default;
    template <class T> Cell(T value) : value(value) {}
    double value = 0;
};
struct PlainCell {
    PlainCell() = default;
    PlainCell(double value) : value(value) {}
    double value = 0;
};
inline double read(const Cell& cell) { return cell.value; }
inline double read_plain(const PlainCell& cell) { return cell.value; }
struct Sheet { Cell cell; Cell& operator[](int) { return cell; } };
struct PlainSheet { PlainCell cell; PlainCell& operator[](int) { return cell; } };
}
