#pragma once
#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

namespace python_style {

inline int depth(const std::vector<double>&) { return 1; }
inline int depth(const std::vector<std::vector<double>>&) { return 2; }

inline void binary(std::string& out) { out = "\xc3\xa9\xff"; }

struct Setting {
    operator int() const { return int(whole); }
    operator long long&() { return whole; }
    operator float() const { return float(real); }
    operator double&() { return real; }
    Setting& operator=(long value) { return whole = value, *this; }
    Setting& operator=(const long long& value) { return whole = value, *this; }
    Setting& operator[](const char*) { return *this; }
    long long whole = 5000000000;
    double real = 0.1;
};

struct Maybe {
    Maybe() {}
    ~Maybe() {}
    bool has = false;
    union { std::string text; };
};

inline std::chrono::system_clock::time_point hour_after(std::chrono::system_clock::time_point start) {
    return start + std::chrono::hours(1);
}
inline std::chrono::steady_clock::time_point same_tick(std::chrono::steady_clock::time_point tick) { return tick; }

inline void wide_name(const wchar_t** name) { *name = L"naïve"; }
inline std::size_t count_bytes(const char*, std::size_t size) { return size; }

}  // namespace python_style
