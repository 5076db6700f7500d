#pragma once
#include "private.hpp"

#define SHOP_VERSION 3

namespace shop {

/// Adds the tax to a net price.
int gross(int net);

inline int old_name() { return 1; }
inline int unwanted() { return 2; }
inline int debug_dump() { return 3; }
inline int debug_level() { return 4; }
inline int price(int cents) { return cents; }
inline int price(double dollars) { return int(dollars * 100); }
inline int discount(int price, int percent = 10) { return price - price * percent / 100; }
inline int on_linux() { return SHOP_PLATFORM; }
inline int from_flag() { return SHOP_FLAG; }

enum class colour_t { red, green };

template <class T> struct Box {
    T value;
    template <class U> U as() const { return U(value); }
};

template <class T> T twice(T value) { return value + value; }

class Till {
public:
    int total() const { return total_; }
    void add(int cents) { total_ += cents; }
    void reset() { total_ = 0; }

private:
    int total_ = 0;
};

}  // namespace shop
