// Standard containers under the numpy conversions, and classes that grids.toml describes as arrays.
#pragma once
#include <complex>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <valarray>
#include <vector>

namespace grids {

inline std::uintptr_t made_at = 0;
inline std::vector<double> filled(int count, double value) {
    std::vector<double> result(count, value);
    made_at = std::uintptr_t(result.data());
    return result;
}
inline std::valarray<float> halved(const std::valarray<float>& values) { return values / 2.0f; }
inline std::pair<std::vector<std::uint8_t>, std::vector<std::string>> ports() { return {{22, 80}, {"ssh", "http"}}; }
inline std::vector<bool> flags() { return {true, false}; }
inline std::vector<std::complex<float>> roots() { return {{0, 1}}; }
inline std::vector<std::vector<int>> ragged() { return {{1}, {2, 3}}; }
inline std::map<std::vector<int>, int> by_path() { return {{{1, 2}, 3}}; }
inline void append(std::vector<int>& values) { values.push_back(9); }
inline void report(const std::function<void(const std::vector<int>&)>& to) { to({1, 2}); }

struct Tally {
    std::vector<std::int32_t> bins{1, 2, 3};
    std::vector<std::vector<double>> rows{{1}, {2, 3}};
    const std::vector<std::int32_t>& peek() const { return bins; }
    std::span<const std::int32_t> head() const { return std::span(bins).first(2); }
    std::span<std::int32_t> tail() { return std::span(bins).last(2); }
    void restart(int count) { bins = std::vector<std::int32_t>(count); }
};

template <class T> struct Grid {
    Grid(long rows = 0, long columns = 0) : rows(rows), columns(columns), cells(rows * columns) {}
    long rows, columns;
    std::vector<T> cells;
};

struct Tile {
    float* first;
    int height, width, pitch;
};

struct Cube {
    short cells[2][3][4];
};

inline Grid<double> widened(const Grid<int>& grid) {
    Grid<double> result(grid.rows, grid.columns);
    result.cells.assign(grid.cells.begin(), grid.cells.end());
    return result;
}
inline std::size_t count(const Grid<std::string>& words) { return words.cells.size(); }
inline void mark(Tile tile) { tile.first[tile.pitch + tile.width - 1] = 1; }
inline Cube same(const Cube& cube) { return cube; }

}  // namespace grids
