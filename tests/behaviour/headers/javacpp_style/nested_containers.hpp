// Nested standard containers, vector<bool>, optional and pair in both directions.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>
namespace javacpp_style::nested_containers {
inline std::vector<bool> invert(std::vector<bool> bits) { bits.flip(); return bits; }
inline std::vector<std::vector<int>> triangle(int rows) {
    std::vector<std::vector<int>> out;
    for (int i = 0; i < rows; ++i) out.emplace_back(i, i);
    return out;
}
inline std::map<std::string, int> totals(const std::map<std::string, std::vector<int>>& groups) {
    std::map<std::string, int> out;
    for (auto& g : groups) { out[g.first] = 0; for (int v : g.second) out[g.first] += v; }
    return out;
}
inline std::pair<std::string, int> swapped(const std::pair<int, std::string>& p) { return {p.second, p.first}; }
inline std::optional<int> decrement(std::optional<int> v) { if (v) return *v - 1; return std::nullopt; }
inline int byte_sum(const std::vector<std::uint8_t>& v) { int s = 0; for (int b : v) s += b; return s; }
inline int element_kind(const std::vector<int>&) { return 1; }
inline int element_kind(const std::vector<std::string>&) { return 2; }
struct Shelf { std::optional<std::vector<std::string>> titles = std::vector<std::string>{"a", "b"}; };
}
