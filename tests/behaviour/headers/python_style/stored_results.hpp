#pragma once
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "item.hpp"

namespace python_style {

using Nested = std::map<std::string, std::tuple<std::optional<double>, std::variant<int, std::vector<bool>>>>;

struct Sheet {
    virtual ~Sheet() = default;
    virtual const std::string& title() const = 0;
    virtual const std::string& heading(int column) const = 0;
    virtual const std::vector<int>& ids() const = 0;
    virtual const std::vector<Item>& row(const std::string& key, const Item& hint) const = 0;
    virtual const Nested& nested() const = 0;
    virtual const double& weight(int column) const = 0;
    virtual const std::string* note(int column) const = 0;
    virtual std::span<const std::string> tags(int column) const = 0;
    virtual std::string_view label(int column) const = 0;
    virtual const char* code(int column) const = 0;
};

// Each of these takes all of its references before it reads any.
inline std::string titles(const Sheet& a, const Sheet& b) {
    const std::string &first = a.title(), &second = b.title(), &third = a.heading(0);
    return first + "," + second + "," + third;
}

inline std::vector<std::string> headings(const Sheet& sheet, int count) {
    std::vector<std::string_view> views;
    for (int i = 0; i < count; ++i) views.push_back(sheet.heading(i));
    return {views.begin(), views.end()};
}

inline auto two_columns(const Sheet& sheet) {
    const double &light = sheet.weight(0), &heavy = sheet.weight(1);
    auto notes = std::pair(sheet.note(0), sheet.note(1));
    auto tags = std::pair(sheet.tags(0), sheet.tags(1));
    auto labels = std::pair(sheet.label(0), sheet.label(1));
    auto codes = std::pair(sheet.code(0), sheet.code(1));
    const std::vector<Item> &left = sheet.row("left", {}), &right = sheet.row("right", {});
    using Text = std::string;
    return std::pair(
        std::tuple(light, *notes.first, tags.first[0], Text(labels.first), Text(codes.first), left[0].name),
        std::tuple(heavy, *notes.second, tags.second[0], Text(labels.second), Text(codes.second), right[0].name));
}

inline std::vector<bool> same_storage(const Sheet& sheet) {
    Item hint;
    return {sheet.ids().data() == sheet.ids().data(), &sheet.title() == &sheet.title(),
            &sheet.nested() == &sheet.nested(), sheet.row("a", hint).data() == sheet.row("a", hint).data(),
            sheet.note(0) == sheet.note(0), sheet.tags(0).data() == sheet.tags(0).data(),
            sheet.label(0).data() == sheet.label(0).data()};
}

inline std::string first_in_row(const Sheet& sheet, const Item& hint) { return sheet.row("a", hint)[0].name; }

inline bool title_outlasts_headings(const Sheet& sheet, int count) {
    const std::string& title = sheet.title();
    std::string copy = title;
    for (int i = 0; i < count; ++i) sheet.heading(i);
    return title == copy;
}

inline void read_rows(const Sheet& sheet, int count) {
    for (int i = 0; i < count; ++i) sheet.row(std::to_string(i), {});
}

inline std::string joined(std::function<const std::string&(int)> function, const std::string& (*pointer)(int)) {
    const std::string &a = function(0), &b = function(1), &c = pointer(0), &d = pointer(1);
    return a + b + c + d;
}

inline const std::string& passed_on(std::function<const std::string&()> function) { return function(); }

}  // namespace python_style
