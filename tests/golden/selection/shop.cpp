#include <shop/shop.hpp>

int shop::gross(int net) { return net + net * SHOP_TAX / 100; }
