// Scalars written through reference and pointer parameters, and writable scalar results.
#pragma once
namespace javacpp_style::scalar_out_parameters {
inline bool divide(int a, int b, int& quotient, int* remainder = nullptr) {
    if (b == 0) return false;
    quotient = a / b;
    if (remainder) *remainder = a % b;
    return true;
}
inline void bump(int& v) { ++v; }
inline void bump_both(int& a, int& b) { a += 1; b += 10; }
inline void widen(long long& v) { v = 1LL << 40; }
inline int read_only(const int& v) { return v; }
class Tally {
public:
    int& at(int i) { return counts_[i]; }
    int* find(int value) { for (int& c : counts_) if (c == value) return &c; return nullptr; }
    int sum() const { return counts_[0] + counts_[1]; }
private:
    int counts_[2] = {0, 5};
};
}
