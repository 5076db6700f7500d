// Ranges whose steps overwrite an element, and functions that read part of a stream.
#pragma once
#include <istream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

namespace readers {

struct Row { int id = 0; };

template <class Iterator> struct Range {
    Iterator begin() const { return {}; }
    std::default_sentinel_t end() const { return {}; }
};

struct MoveOnly {
    Row& operator*() { return row; }
    void operator++() { ++row.id; }
    bool operator==(std::default_sentinel_t) const { return row.id == 3; }
    std::unique_ptr<int> statement;
    Row row;
};
struct OnHeap {
    const Row& operator*() const { return *row; }
    void operator++() { row = std::make_shared<Row>(Row{row->id + 1}); }
    bool operator==(std::default_sentinel_t) const { return row->id == 3; }
    std::shared_ptr<Row> row = std::make_shared<Row>();
};
struct Consuming {
    const Row& operator*() { return row.id = read++, row; }
    void operator++() { ++steps; }
    bool operator==(std::default_sentinel_t) const { return steps == 3; }
    int read = 0, steps = 0;
    Row row;
};
using Query = Range<MoveOnly>;
using Fetch = Range<OnHeap>;
using Feed = Range<Consuming>;

struct Generator {
    struct Iterator {
        const Row& operator*() const { return *row; }
        void operator++() { ++row->id; }
        bool operator==(std::default_sentinel_t) const { return row->id == 3; }
        Row* row;
    };
    Iterator begin() { return {&row}; }
    std::default_sentinel_t end() { return {}; }
    Row row;
};

struct Hidden;
struct Handles {
    struct Iterator {
        Hidden& operator*() const { return *(Hidden*)place; }
        void operator++() { ++place; }
        bool operator==(const Iterator&) const = default;
        const long* place;
    };
    Iterator begin() const { return {places}; }
    Iterator end() const { return {places + 2}; }
    long places[2] = {};
};

struct Table {
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        const Row& operator*() const { return *row; }
        void operator++() { ++row; }
        bool operator==(const Iterator&) const = default;
        const Row* row;
    };
    Iterator begin() const { return {rows.data()}; }
    Iterator end() const { return {rows.data() + rows.size()}; }
    void renumber() { rows[0].id = 9; }
    std::vector<Row> rows{1};
};

inline std::string line(std::istream& in) { std::string text; std::getline(in, text); return text; }
inline std::string word(std::istream& in) { std::string text; in >> text; return text; }
inline std::string sniffed(std::istream& in) {
    char signature[12];
    in.read(signature, sizeof signature);
    for (std::size_t left = sizeof signature; left; --left) in.unget();
    return line(in);
}
inline std::string last_and_next(std::istream& in) {
    auto here = (in.get(), in.tellg());
    if (here < 0) return "no positions";
    char last = in.seekg(-1, std::ios::end).get();
    return {last, char(in.seekg(here).seekg(1, std::ios::cur).get())};
}
inline void write_then_count(std::ostream& out) {
    out << "0abc";
    auto count = out.tellp();
    out.seekp(0) << count;
}
struct Scanner {
    explicit Scanner(std::istream& in) : in(in) {}
    std::string next() { return word(in); }
private:
    std::istream& in;
};

}  // namespace readers
