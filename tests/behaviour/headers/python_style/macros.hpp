#pragma once

namespace python_style {

constexpr int kFromFlag = N;

inline int prefixed_sum(int a, int b) { return a + b; }

}  // namespace python_style

#define sample_sum python_style::prefixed_sum
