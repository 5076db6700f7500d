#pragma once
#include <memory>
#include <vector>

#include "other/colour.hpp"

namespace pictures {

template <class T> struct Grid {
    Grid(long rows = 0, long columns = 0) : rows(rows), columns(columns), cells(rows * columns) {}
    long rows, columns;
    std::vector<T> cells;
};

struct Frame {
    void* pixels;
    long width;
    bool is_float, is_locked;
    std::shared_ptr<void> keeper;
};

struct Sink {
    Grid<double>* grid;
};
using Into = const Sink&;

struct Angle {
    double turns;
};

inline Grid<double> same(const Grid<double>& grid) { return grid; }
inline Frame same(const Frame& frame) { return frame; }
inline void clear(Into sink) { *sink.grid = {}; }
inline Angle half(Angle angle) { return {angle.turns / 2}; }
inline std::vector<float> levels() { return {0.5f}; }

}  // namespace pictures
