#include "tally.hpp"

#include <stdexcept>

namespace tally {

void Tally::add(double value) {
    sum_ += value;
    ++count_;
}

double Tally::mean() const {
    if (count_ == 0) throw std::out_of_range("nothing was added");
    return sum_ / count_;
}

}  // namespace tally
