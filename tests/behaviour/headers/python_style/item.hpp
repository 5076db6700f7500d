#pragma once
#include <string>

namespace python_style {

struct Item {
    static inline int alive = 0;
    Item(std::string name = "") : name(name) { ++alive; }
    Item(const Item& other) : Item(other.name) {}
    Item& operator=(const Item&) = default;
    ~Item() { --alive; }
    std::string name;
};

}  // namespace python_style
