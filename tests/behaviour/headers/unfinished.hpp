// Containers whose elements are only declared, so that few of their members compile, or none.
#pragma once
#include <array>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace unfinished {

struct Unfinished;

struct Shelf {
    void* contents = nullptr;
    int count() const { return 3; }
    std::vector<Unfinished>& as_vector() { return *static_cast<std::vector<Unfinished>*>(contents); }
    std::list<Unfinished>& as_list() { return *static_cast<std::list<Unfinished>*>(contents); }
    std::deque<Unfinished>& as_deque() { return *static_cast<std::deque<Unfinished>*>(contents); }
    std::array<Unfinished, 2>& as_array() { return *static_cast<std::array<Unfinished, 2>*>(contents); }
    std::map<int, Unfinished>& as_map() { return *static_cast<std::map<int, Unfinished>*>(contents); }
    std::set<Unfinished>& as_set() { return *static_cast<std::set<Unfinished>*>(contents); }
    std::optional<Unfinished>& as_optional() { return *static_cast<std::optional<Unfinished>*>(contents); }
};

}  // namespace unfinished
