#include "deduction.hpp"

namespace deduction {
template <class T> T cube(T n) { return n * n * n; }
template int cube<int>(int);
template struct Tally<long>;
}
