// The rarer types of the standard library.
#pragma once
#include <algorithm>
#include <any>
#include <bitset>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <queue>
#include <ranges>
#include <stack>
#include <stdexcept>
#include <string>
#include <system_error>
#include <valarray>
#include <vector>

namespace standard_types::any_value {
inline std::any token() { return 4; }
inline int redeem(const std::any& value) { return std::any_cast<int>(value); }
}

namespace standard_types::bitsets {
inline std::bitset<8> lowest(int count) { return std::bitset<8>((1u << count) - 1); }
inline int ones(std::bitset<8> bits) { return int(bits.count()); }
}

namespace standard_types::valarrays {
inline std::valarray<double> doubled(const std::valarray<double>& values) { return values * 2.0; }
}

namespace standard_types::error_codes {
inline std::error_code check(int value) {
    return value < 0 ? std::make_error_code(std::errc::invalid_argument) : std::error_code();
}
}

namespace standard_types::future_result {
inline std::future<int> compute(int value) { return std::async(std::launch::async, [value] { return value * 2; }); }
}

namespace standard_types::calendar_date {
inline int weekday_of(std::chrono::sys_days day) { return int(std::chrono::weekday(day).iso_encoding()); }
}

namespace standard_types::range_view_result {
class Registry {
public:
#if !defined(__clang__) || __clang_major__ >= 16
    auto names() const { return std::views::keys(entries_); }
#endif
private:
    std::map<std::string, int> entries_{{"a", 1}, {"b", 2}};
};
}

namespace standard_types::exception_as_parameter {
inline void attempt(const std::function<void(const std::exception&)>& on_error) {
    try { throw std::runtime_error("disk full"); } catch (const std::exception& error) { on_error(error); }
}
}

namespace standard_types::queues {
struct Inbox {
    std::queue<int> waiting;
    void post(int id) { waiting.push(id); }
};
inline int next_of(std::queue<int> ids) { return ids.front(); }
}

namespace standard_types::reference_wrapper_parameter {
struct Lamp { bool lit = false; };
inline void light(std::reference_wrapper<Lamp> lamp) { lamp.get().lit = true; }
inline void light_all(const std::vector<std::reference_wrapper<Lamp>>& lamps) {
    for (Lamp& lamp : lamps) lamp.lit = true;
}
}

namespace standard_types::unique_ptr_array {
struct Shelf { std::unique_ptr<int[]> counts{new int[2]{4, 5}}; };
}

namespace standard_types::shared_container {
class Recorder {
public:
    void add(int sample) { samples_->push_back(sample); }
    std::shared_ptr<std::vector<int>> samples() const { return samples_; }
private:
    std::shared_ptr<std::vector<int>> samples_ = std::make_shared<std::vector<int>>();
};
inline int last(std::shared_ptr<std::vector<int>> samples) { return samples ? samples->back() : -1; }
}

namespace standard_types::shared_ptr_by_reference {
struct Item { int n = 1; };
inline std::shared_ptr<Item> make() { return std::make_shared<Item>(); }
inline int read(std::shared_ptr<Item>& item) { return item ? item->n : -1; }
}

namespace standard_types::file_for_c_stream {
inline int print_total(std::FILE* out, int total) { return std::fprintf(out, "total %d\n", total); }
inline std::FILE* scratch() { return std::tmpfile(); }
}

namespace standard_types::c_complex {
struct Wave { _Complex double phase = 2; };
}

namespace standard_types::array_without_a_bound {
extern std::string colours[];
}

namespace standard_types::lambda_object {
inline auto doubled = [](int n) { return 2 * n; };
inline auto adder(int k) { return [k](int n) { return n + k; }; }
}

namespace standard_types::chrono_from_int { inline long millis(std::chrono::milliseconds d) { return d.count(); } }

namespace standard_types::chrono_max {
inline std::chrono::nanoseconds forever() { return std::chrono::nanoseconds::max(); }
inline bool is_long(std::chrono::nanoseconds timeout) { return timeout > std::chrono::hours(24 * 365 * 200); }
}

namespace standard_types::system_error_number {
inline void open_device() { throw std::system_error(EACCES, std::generic_category(), "open"); }
}

namespace standard_types::more {
inline int unit(std::chrono::seconds) { return 1; }
inline int unit(std::chrono::milliseconds) { return 1000; }
inline std::chrono::hours forever() { return std::chrono::hours::max(); }
inline bool is_forever(std::chrono::hours span) { return span == std::chrono::hours::max(); }
inline int chosen(double) { return 1; }
inline int chosen(std::bitset<8>) { return 2; }
inline std::stack<int> pushed(std::stack<int> stack, int top) { return stack.push(top), stack; }
inline void drain(std::queue<int>& queue) { queue.pop(); }
inline std::future<int> later(std::function<int()> task) { return std::async(std::launch::async, task); }
inline std::shared_future<int> shared() { return std::async([] { return 3; }).share(); }
inline std::exception_ptr failure() { return std::make_exception_ptr(std::out_of_range("too far")); }
inline int kind_of(std::exception_ptr error) {
    try { if (error) std::rethrow_exception(error); } catch (const std::out_of_range&) { return 1; } catch (...) { return 2; }
    return 0;
}
inline std::string what(const std::exception& error) { return error.what(); }
inline std::unique_ptr<double[]> zeros(int count) { return std::make_unique<double[]>(count); }
struct Scores {
    std::vector<int> all{1, 2, 2, 3};
    auto equal_to(int score) const { return std::equal_range(all.begin(), all.end(), score); }
#if !defined(__clang__) || __clang_major__ >= 16
    auto odd() const { return all | std::views::filter([](int n) { return n % 2; }); }
#endif
    auto counter() const { return [this] { return int(all.size()); }; }
};
#if !defined(__clang__) || __clang_major__ >= 16
inline auto naturals() { return std::views::iota(0); }
#endif
struct Unplugged : std::system_error { Unplugged() : system_error(ENODEV, std::generic_category()) {} };
inline void unplug() { throw Unplugged(); }
inline void measure() { (void)std::filesystem::file_size("/no/such/file"); }
}
