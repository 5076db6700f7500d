// Member bodies that compile for one template argument and not for another.
#pragma once
#include <string>
#include <type_traits>
namespace javacpp_style::template_members_invalid_for_t {
struct Badge { explicit Badge(int n) : number(n) {} int number; };
template <class T> class Slot {
public:
    explicit Slot(const T& v) : value_(v) {}
    T peek() const { return value_; }
    void store(const T& v) { value_ = v; }
    T doubled() const { return value_ + value_; }
    T negated() const { return -value_; }
    int length() const { return int(value_.size()); }
    bool holds(const T& v) const { return value_ == v; }
    void reset() { value_ = T(); }
    int bits() const { static_assert(std::is_integral<T>::value, "integers only"); return sizeof(T) * 8; }
private:
    T value_;
};
using IntSlot = Slot<int>;
using TextSlot = Slot<std::string>;
typedef Slot<Badge> BadgeSlot;
}
