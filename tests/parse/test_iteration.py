"""Whether starting or stepping a loop over a class may wait. Each class's name says what the answer must be."""

import pytest

from generator._model.request import Request

HEADER = """
    #include <iterator>
    #include <list>
    #include <map>
    #include <string>
    #include <unordered_map>
    #include <vector>
    bool wait();
    struct Point { double x; };
    template <class C> struct Over {
        C items;
        auto begin() { return items.begin(); }
        auto end() { return items.end(); }
        auto begin() const { return items.begin(); }
        auto end() const { return items.end(); }
    };
    struct StandardVector : Over<std::vector<Point>> {};
    struct StandardList : Over<std::list<Point>> {};
    struct StandardMap : Over<std::map<std::string, Point>> {};
    struct StandardHashed : Over<std::unordered_map<int, Point>> {};
    struct StandardPointer { Point* begin(); Point* end(); };

    template <int Waits> struct At {
        using iterator_category = std::bidirectional_iterator_tag;
        using value_type = Point;
        using difference_type = long;
        using pointer = Point*;
        using reference = Point&;
        std::vector<Point>::iterator inner;
        At& operator++() { if constexpr (Waits == 1) wait(); ++inner; return *this; }
        At& operator--() { wait(); return *this; }
        Point& operator*() const { if constexpr (Waits == 2) wait(); return *inner; }
        friend bool operator==(const At& a, const At& b) { return a.inner == b.inner; }
        friend bool operator!=(const At& a, const At& b) {
            if constexpr (Waits == 3) wait();
            return a.inner != b.inner;
        }
    };
    template <class I> struct Between { I begin() { return {}; } I end() { return {}; } };
    struct QuickWrapped : Between<At<0>> {};
    struct StepsIncrement : Between<At<1>> {};
    struct StepsDereference : Between<At<2>> {};
    struct StepsComparison : Between<At<3>> {};
    struct StepsAdapted : Between<std::reverse_iterator<At<0>>> {};
    struct StartsAtEnd { At<0> begin() { return {}; } At<0> end() { wait(); return {}; } };
    struct StartsVirtually { virtual At<0> begin() { return {}; } At<0> end() { return {}; } };
"""


@pytest.mark.parametrize("std", ["c++17", "c++20"])
def test_the_iterators_own_operators_are_judged(parse, std):
    records = parse(HEADER, std=std).read(Request()).records.values()
    judged = {each.name: each.iteration for each in records if each.name.startswith(("St", "Quick"))}
    assert len(judged) == 12
    for name, iteration in judged.items():
        assert iteration.step_may_block == name.startswith("Steps"), name
        assert iteration.standard == name.startswith("Standard"), name
        assert iteration.random_access == (name in ("StandardVector", "StandardPointer")), name
        if not name.startswith("Steps"):
            assert iteration.start_may_block == name.startswith(("Starts", "StandardPointer")), name
