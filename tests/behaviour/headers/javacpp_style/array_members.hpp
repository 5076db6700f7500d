// Fixed-size array members: scalars, two dimensions, structs, characters and a typedef.
#pragma once
#include <cstdint>
#include <string>
namespace javacpp_style::array_members {
struct Dot { int x = 0; int y = 0; };
typedef char Code[6];
struct Board {
    int scores[4] = {10, 20, 30, 40};
    std::uint8_t raw[3] = {1, 128, 255};
    double grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    Dot dots[2];
    Code code = "AB12";
    const char* labels[2] = {"home", "away"};
    int after = 77;
    int total() const { return scores[0] + scores[1] + scores[2] + scores[3]; }
    double cell(int row, int col) const { return grid[row][col]; }
    int last_y() const { return dots[1].y; }
    std::string code_text() const { return code; }
};
}
