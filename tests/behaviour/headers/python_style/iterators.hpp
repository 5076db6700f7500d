#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace python_style {

// Its iterator holds the element, and overwrites it at each step.
struct Countdown {
    struct Step { int left; };
    struct Iterator {
        Step step;
        const Step& operator*() const { return step; }
        void operator++() { --step.left; }
        bool operator!=(const Iterator& other) const { return step.left != other.step.left; }
    };
    Iterator begin() const { return {{3}}; }
    Iterator end() const { return {{0}}; }
};

struct Link { int value = 0; };
template <class Element> struct Stashing {
    const Element& operator*() const { return element; }
    void operator++() { element = make(++index); }
    bool operator!=(const Stashing& other) const { return index != other.index; }
    int index;
    std::function<Element(int)> make;
    Element element = make(0);
};
struct Links {
    Stashing<Link*> begin() { return {0, [this](int index) { return links + index; }}; }
    Stashing<Link*> end() { return {2, begin().make}; }
    int sum() const { return links[0].value + links[1].value; }
    Link links[2];
};
struct Uncopyable {
    struct Iterator : Stashing<Link> { std::vector<std::unique_ptr<int>> stack; };
    Iterator begin() const { return {{0, [](int index) { return Link{index}; }}, {}}; }
    Iterator end() const { return {{2, begin().make}, {}}; }
};
struct MaybeLinks {
    Stashing<std::optional<Link>> begin() const { return {0, [](int index) { return Link{index}; }}; }
    Stashing<std::optional<Link>> end() const { return {3, begin().make}; }
};

}  // namespace python_style
