#pragma once

#include <set>
#include <string>
#include <vector>

namespace searching {

struct Numbers {
    std::vector<int>::const_iterator begin() const { return values.begin(); }
    std::vector<int>::const_iterator end() const { return values.end(); }
    std::vector<int> values{1, 2, 3};
};

struct Countdown : Numbers {
    struct Place {
        int at;
        int operator*() const { return at; }
        Place& operator++() { return --at, *this; }
        bool operator!=(const Place& other) const { return at != other.at; }
    };
    Place begin() const { return {9}; }
    Place end() const { return {6}; }
};

struct Fractions {
    const float* begin() const { return values; }
    const float* end() const { return values + 2; }
    float values[2] = {0.5f, 0.1f};
};

struct Words {
    std::set<std::string>::const_iterator begin() const { return values.begin(); }
    std::set<std::string>::const_iterator end() const { return values.end(); }
    std::set<std::string> values{"one", "two"};
};

}  // namespace searching
