#pragma once
#include <set>
#include <vector>

namespace tooling {

struct Clock {
    int time = 0;
};

struct Settings {
    static inline int level = 1;
    static inline const int version = 3;
    static inline Clock fallback;
    static inline Clock* clock = &fallback;
};
struct MoreSettings : Settings {};

struct Sets {
    std::set<int> numbers{1, 2};
    std::set<std::vector<int>> rows{{1}};
};

}  // namespace tooling
