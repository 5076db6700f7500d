#pragma once
#include <string>
#include <vector>

namespace python_style {

inline double harmonic(long terms) {
    double sum = 0;
    for (long i = 1; i <= terms; ++i) sum += 1.0 / i;
    return sum;
}
inline std::string harmonic_text(long terms = 1000000) { return std::to_string(harmonic(terms)); }

inline double weighted(const std::vector<double>& weights, long terms) { return weights.at(0) * harmonic(terms); }

struct Series {
    double sum() const { return harmonic(terms); }
    long terms = 1000000;
    std::vector<double> weights{1};
};
inline double sum_of(const Series& series) { return series.sum(); }

}  // namespace python_style
