// A Python exception raised in a callback or override unwinds the C++ frames and reaches the caller.
#pragma once
#include <functional>
#include <stdexcept>
namespace javacpp_style::exception_through_callback {
struct Trace {
    static inline int unwound = 0;
    static inline int finished = 0;
    ~Trace() { ++unwound; }
};
inline int sum_over(int n, const std::function<int(int)>& f) {
    Trace guard;
    int sum = 0;
    for (int i = 0; i < n; ++i) sum += f(i);
    ++Trace::finished;
    return sum;
}
inline int call_plain(int (*f)(int)) { return f(2) + 1; }
struct Rule { virtual ~Rule() = default; virtual int judge(int v) = 0; };
inline int apply_rule(Rule& r) { return r.judge(3) + 1; }
inline int refuse(int) { throw std::out_of_range("inner refusal"); }
}
