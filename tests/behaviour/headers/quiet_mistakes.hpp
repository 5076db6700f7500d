// What would otherwise be wrong without a word.
#pragma once
#include <algorithm>
#include <bitset>
#include <chrono>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace quiet_mistakes::override_never_called {
struct Item {
    virtual ~Item() = default;
    virtual void print(std::ostream& out) const { out << "base"; }
};
inline std::string text(const Item& item) { std::ostringstream out; item.print(out); return out.str(); }
}

namespace quiet_mistakes::index_proxy {
class Settings {
public:
    struct Slot {
        int& target;
        Slot& operator=(int value) { target = value; return *this; }
        operator int() const { return target; }
    };
    Slot operator[](const std::string& key) { return {values_[key]}; }
private:
    std::map<std::string, int> values_;
};
}

namespace quiet_mistakes::operators_outside_the_namespace {
struct Label { int id = 0; };
}
inline bool operator==(const quiet_mistakes::operators_outside_the_namespace::Label& a, const quiet_mistakes::operators_outside_the_namespace::Label& b) { return a.id == b.id; }
inline std::ostream& operator<<(std::ostream& out, const quiet_mistakes::operators_outside_the_namespace::Label& label) { return out << "label " << label.id; }

namespace quiet_mistakes::enum_own_operators {
enum class Day { mon, tue, wed, thu, fri, sat, sun };
inline Day operator+(Day day, int days) { return Day((int(day) + days) % 7); }
}

namespace quiet_mistakes::enum_flag_complement {
enum class Access : unsigned { read = 1, write = 2, run = 4 };
constexpr Access operator|(Access a, Access b) { return Access(unsigned(a) | unsigned(b)); }
constexpr Access operator&(Access a, Access b) { return Access(unsigned(a) & unsigned(b)); }
constexpr Access operator~(Access a) { return Access(~unsigned(a)); }
inline unsigned bits(Access access) { return unsigned(access); }
}

namespace quiet_mistakes::copy_of_subclass {
struct Force {
    virtual ~Force() = default;
    virtual int strength() const { return 1; }
    int group = 0;
};
inline int apply(const Force& force) { return force.strength(); }
}

namespace quiet_mistakes::parent_pointer_or_copy {
struct Panel {  // the shape of every QObject
    explicit Panel(Panel* parent = nullptr) : parent(parent) {}
    Panel(const Panel&) = delete;
    Panel* parent;
};
struct Scope {  // the same, and copyable
    explicit Scope(Scope* parent = nullptr) : depth(parent ? parent->depth + 1 : 0) {}
    int depth;
};
}

namespace quiet_mistakes::library_exception_from_callback {
struct Busy : std::runtime_error { Busy() : std::runtime_error("busy") {} };
inline void connect() { throw Busy(); }
inline bool attempt(const std::function<void()>& action) {
    try { action(); return true; } catch (const Busy&) { return false; }
}
}

namespace quiet_mistakes::python_exception_text {
inline std::string run_logged(const std::function<void()>& task) {
    try { task(); return "done"; } catch (const std::exception& error) { return error.what(); }
}
}

namespace quiet_mistakes::nested_exception {
inline void load() {
    try {
        throw std::invalid_argument("line 3 has no value");
    } catch (...) {
        std::throw_with_nested(std::runtime_error("cannot load the settings"));
    }
}
}

namespace quiet_mistakes::repr_shows_every_field { struct Config { int n = 1; std::optional<double> gate = 9.0; std::vector<int> ids{7}; }; }

namespace quiet_mistakes::patch_variable {
inline int verbosity = 0;
inline int current_verbosity() { return verbosity; }
}

namespace quiet_mistakes::more {
struct Shape { virtual ~Shape() = default; virtual int sides() const final { return 0; } int plain() const { return 0; } };
struct Flag { bool set = true; operator bool() const { return set; } };
struct Settings { static inline int level = 1; };
enum Size { small, large };
inline Size operator-(Size size) { return size == small ? large : small; }
inline int operator*(int count, Size size) { return count * (size == small ? 10 : 20); }
struct Busy : std::runtime_error { Busy() : std::runtime_error("busy") {} };
inline void connect() { throw Busy(); }
inline void run(const std::function<void()>& action) { action(); }
inline bool caught(const std::function<void()>& action) { try { action(); return false; } catch (const Busy&) { return true; } }
}

namespace quiet_mistakes::lossy {
struct Lists {
    std::vector<int> a{1, 2}, b{1, 3};
    auto differ() { return std::mismatch(a.begin(), a.end(), b.begin()); }
    auto again() { return differ(); }
    auto ones() { return std::equal_range(a.begin(), a.end(), 1); }
};
struct Point { int x, y; };
struct Path { const Point* points; int count; };
inline Path path() { static Point points[2]; return {points, 2}; }
struct Hiding : Point { int x; };
inline double seconds(std::chrono::seconds time) { return time.count(); }
inline double seconds(std::chrono::duration<double> time) { return time.count(); }
inline std::chrono::duration<double> forever() { return std::chrono::duration<double>::max(); }
inline bool is_forever(std::chrono::duration<double> time) { return time == forever(); }
struct First { virtual ~First() = default; virtual int one() { return 1; } };
struct Bare { virtual ~Bare() = default; virtual int two() = 0; int count = 2; };
struct Second { Second() = default; Second(const Second&) = default; virtual ~Second() = default; virtual int two() = 0; int count = 2; };
inline int count_of(Second& second) { return second.count + second.two(); }
struct Counted { static inline int count = 1; };
struct AlsoCounted : Counted {};
enum Mode { reads = 1, writes = 2 };
inline Mode operator|(Mode a, Mode b) { return Mode(int(a) | int(b)); }
inline bool can_read(Mode mode) { return mode & reads; }
inline int y_of(const std::function<Point()>& make) { return make().y; }
struct Row : std::vector<int> {};
struct Bits { std::bitset<4> bits{5}; };
}
