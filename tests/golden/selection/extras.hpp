#pragma once
#include <shop/shop.hpp>

namespace shop {
inline int dozen() { return 12; }
}  // namespace shop
