#pragma once

namespace tally {

/// A running mean.
class Tally {
public:
    void add(double value);
    /// Throws if nothing was added.
    double mean() const;

private:
    double sum_ = 0;
    long count_ = 0;
};

}  // namespace tally
