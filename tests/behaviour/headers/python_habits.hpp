// What Python programmers take for granted.
#pragma once
#include <cstdio>
#include <filesystem>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace python_habits::path_for_string {
inline std::string extension(const std::string& file) { return file.substr(file.rfind('.')); }
inline std::string source(const std::string&) { return "text"; }
inline std::string source(const std::filesystem::path&) { return "file"; }
}

namespace python_habits::iterable_for_vector {
inline int total(const std::vector<int>& values) { return std::accumulate(values.begin(), values.end(), 0); }
}

namespace python_habits::deep_copy {
struct Config { int retries = 1; std::string host; };
}

namespace python_habits::pickle_aggregate {
struct Point { double x = 0, y = 0; };
}

namespace python_habits::pickle_exception {
struct BadRow : std::runtime_error {
    explicit BadRow(int row) : std::runtime_error("bad row"), row(row) {}
    int row;
};
inline void import_rows() { throw BadRow(7); }
}

namespace python_habits::pickle_own_hooks {
class Counter {
public:
    explicit Counter(int start) : value_(start) {}
    int value() const { return value_; }
private:
    int value_;
};
}

namespace python_habits::tuple_for_aggregate {
struct Spot { int x, y; };
inline int total(const std::vector<Spot>& spots) { int sum = 0; for (auto& s : spots) sum += s.x + s.y; return sum; }
}

namespace python_habits::unpack_aggregate {
struct Entry { int first; double second; };
class Table {
public:
    const Entry* begin() const { return rows_; }
    const Entry* end() const { return rows_ + 2; }
private:
    Entry rows_[2] = {{1, 0.5}, {2, 1.5}};
};
}

namespace python_habits::abc_mixin {
struct Source {
    virtual ~Source() = default;
    virtual int read() = 0;
};
inline int pull(Source& source) { return source.read(); }
}

namespace python_habits::two_cpp_bases {
struct Reader { virtual ~Reader() = default; virtual int read() = 0; };
struct Closer { virtual ~Closer() = default; virtual int finish() = 0; };
inline int drain(Reader& reader, Closer& closer) { return reader.read() + closer.finish(); }
}

namespace python_habits::number_reference_value {
inline int filled(const std::function<void(int&)>& fill) { int n = 0; fill(n); return n; }
}

namespace python_habits::more {
inline int count(const std::vector<std::string>& words, int) { return -int(words.size()); }
inline int count(const std::set<int>& numbers, const std::string&) { return int(numbers.size()); }
enum class Mode { off, on };
struct Spot { int x = 0, y = 0; };
struct Map {
    std::vector<Spot> spots;
    std::map<std::string, int> legend;
    std::optional<Spot> home;
    int grid[2] = {0, 0};
    Mode mode = Mode::off;
};
struct Reader { virtual ~Reader() = default; virtual int read() = 0; };
struct Closer { virtual ~Closer() = default; virtual int finish() = 0; virtual int code() { return 1; } int twice() { return 2 * code(); } };
struct Keeper { void keep(std::shared_ptr<Closer> given) { closer = given; } int finish() { return closer->finish(); } private: std::shared_ptr<Closer> closer; };
inline void shout() { std::cout << "cout "; std::printf("printf "); std::cerr << "cerr"; }
}
