// Operators found only by argument-dependent lookup, beside member and free operators.
#pragma once
namespace javacpp_style::hidden_friend_operators {
class Money {
public:
    explicit Money(long cents) : cents_(cents) {}
    long cents() const { return cents_; }
    Money& operator+=(const Money& o) { cents_ += o.cents_; return *this; }
    Money operator-() const { return Money(-cents_); }
    explicit operator bool() const { return cents_ != 0; }
    long operator()(long parts) const { return cents_ / parts; }
    friend Money operator+(const Money& a, const Money& b) { return Money(a.cents_ + b.cents_); }
    friend Money operator*(const Money& a, long k) { return Money(a.cents_ * k); }
    friend Money operator*(long k, const Money& a) { return Money(a.cents_ * k); }
    friend bool operator==(const Money& a, const Money& b) { return a.cents_ == b.cents_; }
    friend bool operator<(const Money& a, const Money& b) { return a.cents_ < b.cents_; }
private:
    long cents_;
};
inline Money operator-(const Money& a, const Money& b) { return Money(a.cents() - b.cents()); }
}
