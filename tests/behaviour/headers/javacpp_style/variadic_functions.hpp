// C variadics, va_list and parameter packs sit beside ordinary functions that must keep working.
#pragma once
#include <cstdarg>
namespace javacpp_style::variadic_functions {
inline int sum_list(int count, va_list args) {
    int sum = 0;
    while (count-- > 0) sum += va_arg(args, int);
    return sum;
}
extern "C" inline int sum_ints(int count, ...) {
    va_list args;
    va_start(args, count);
    int sum = sum_list(count, args);
    va_end(args);
    return sum;
}
struct Journal {
    int lines = 0;
    virtual ~Journal() = default;
    virtual int note(const char*, ...) { return ++lines; }
    virtual int width() const { return 72; }
};
inline int width_of(const Journal& j) { return j.width(); }
inline int pick(int) { return 1; }
inline int pick(...) { return 2; }
template <class... Ts> int fold(Ts... vs) { return (0 + ... + vs); }
inline int six() { return fold(1, 2, 3) + sum_ints(0); }
}
