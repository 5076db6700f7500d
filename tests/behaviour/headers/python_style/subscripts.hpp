#pragma once
#include <cstddef>
#include <map>
#include <string>

namespace python_style {

struct Cache {
    std::string& operator[](int key) { return entries[key]; }
    bool contains(int key) const { return entries.count(key); }
    std::size_t size() const { return entries.size(); }
    auto begin() const { return entries.begin(); }
    auto end() const { return entries.end(); }
private:
    std::map<int, std::string> entries;
};

struct Pair {
    static constexpr int size() { return 2; }
    double operator[](int index) const { return cells[index]; }
    const double* begin() const { return cells; }
    const double* end() const { return cells + 2; }
    double cells[2] = {0, 1};
};
inline const Pair& unit() { static Pair pair; return pair; }

struct Table {
    int operator[](const std::string&) const { return 1; }
    bool contains(const std::string& key) const { return key == "a"; }
    const int* begin() const { return nullptr; }
    const int* end() const { return nullptr; }
};

struct Lookup {
    int operator[](int) const { return 1; }
    int count(int key) const { return key == 4; }
};

}  // namespace python_style
