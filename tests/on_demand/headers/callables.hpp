// Template parameters that take a Python callable, and parameter packs.
#pragma once
#include <algorithm>
#include <memory>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace callables {
struct Task {
    Task(std::string title, int hours) : title(std::move(title)), hours(hours) {}
    std::string title;
    int hours;
};

template <class F, class... Args> auto call(F f, Args... args) { return f(args...); }
template <class T, class F> auto mapped(const std::vector<T>& items, F f) {
    std::vector<decltype(f(items[0]))> results;
    for (const T& item : items) results.push_back(f(item));
    return results;
}
template <class F> double midpoint(F f, double low, double high) {
    double height = f((low + high) / 2);
    return height * (high - low);
}
template <class T, class Less> std::vector<T> ordered(std::vector<T> items, Less less) {
    std::sort(items.begin(), items.end(), less);
    return items;
}
template <class F> void repeat(int times, F&& f) { for (int i = 0; i < times; ++i) f(i); }
template <class F> void show_samples(F f) { f(1), f(2.5), f(std::string("three")); }

template <class F> class Deferred {
public:
    explicit Deferred(F f) : f_(std::move(f)) {}
    int run(int n) { return f_(n); }
private:
    F f_;
};
template <class F> Deferred<F> defer(F f) { return Deferred<F>(std::move(f)); }

class Plan {
public:
    template <class... Args> void emplace(Args&&... args) { tasks_.emplace_back(std::forward<Args>(args)...); }
    template <class F> void each(F f) { for (Task& task : tasks_) f(task); }
    template <class F> int count_if(F wanted) const {
        int count = 0;
        for (const Task& task : tasks_) if (wanted(task)) ++count;
        return count;
    }
    int hours() const { int sum = 0; for (const Task& task : tasks_) sum += task.hours; return sum; }
private:
    std::vector<Task> tasks_;
};

template <class... Ts> auto add_up(Ts... terms) { return (0 + ... + terms); }
template <class... Ts> std::string joined(const std::string& gap, const Ts&... parts) {
    std::ostringstream out;
    int n = 0;
    ((out << (n++ ? gap : "") << parts), ...);
    return out.str();
}
template <class T, class... Args> std::unique_ptr<T> create(Args&&... args) {
    return std::make_unique<T>(std::forward<Args>(args)...);
}
template <int... Ns> int product() { return (1 * ... * Ns); }
template <class... Ts> class Row {
public:
    explicit Row(Ts... cells) : cells_(std::move(cells)...) {}
    static int width() { return sizeof...(Ts); }
    template <int I> auto get() const { return std::get<I>(cells_); }
    std::tuple<Ts...> all() const { return cells_; }
private:
    std::tuple<Ts...> cells_;
};
}
