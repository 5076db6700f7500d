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

struct Table {
    auto begin() const { return rows.begin(); }
    auto end() const { return rows.end(); }
    void renumber() { rows[0].id = 9; }
    std::vector<Row> rows{1};
};

inline std::string line(std::istream& in) { std::string text; std::getline(in, text); return text; }
inline std::string word(std::istream& in) { std::string text; in >> text; return text; }
struct Scanner {
    explicit Scanner(std::istream& in) : in(in) {}
    std::string next() { return word(in); }
private:
    std::istream& in;
};

}  // namespace readers
