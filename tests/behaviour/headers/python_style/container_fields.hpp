#pragma once
#include <map>
#include <set>
#include <string>
#include <vector>

#include "item.hpp"

namespace python_style {

struct Shelf {
    std::vector<int> numbers{3, 1, 2};
    std::vector<Item> items{Item("b"), Item("a")};
    std::map<std::string, Item> named{{"a", Item("first")}};
    std::set<int> marks;
};

}  // namespace python_style
