// Names, inheritance, templates, layout, operators and overloads.
#pragma once
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>
namespace classes {
inline namespace v2 { inline int versioned() { return 2; } struct Current { int n = 2; }; }
namespace { inline int anonymous() { return 3; } }
namespace a { struct Same { int n = 1; }; inline int which(Same) { return 1; } namespace deep { constexpr int depth = 2; } }
namespace b { struct Same { int n = 2; }; inline int which(Same) { return 2; } }
namespace shortcut = a::deep;
namespace lambda { inline int pass() { return 4; } }
namespace imported { inline int brought() { return 5; } struct Brought { int n = 5; }; }
using imported::brought;
using imported::Brought;
struct stat { int size = 9; };
inline int stat(const struct stat& s) { return s.size; }
inline int def(int from, int in, int is = 3) { return from * 100 + in * 10 + is; }
inline int from() { return 1; }
inline int from_() { return 2; }
struct Words {
    int None = 1, global = 2, self = 3, property = 4, type = 5;
    int yield(int self) const { return self; }
    static int staticmethod(int cls) { return cls; }
    int __secret() const { return 8; }
    enum Answer { True, False, name, value, mro, _sunder_ };
};
inline int len(int list, int str) { return list - str; }
inline int isinstance(int type) { return type; }
inline int getattr(int object) { return object; }
struct object { int n = 1; };
struct Pointer { int n = 2; };
struct TypeError { int n = 3; };
inline int locals(int args, int kwargs, int result, int frame, int slots, int a0, int cxm, int cxxmirror, int _t, int self) {
    return args + kwargs + result + frame + slots + a0 + cxm + cxxmirror + _t + self;
}
struct Selfish { Selfish(int self, int cls) : n(self - cls) {} int n; };
inline int unnamed(int, int arg0, int = 4) { return arg0; }
inline int größe(int länge) { return länge; }

struct Shape { virtual ~Shape() = default; virtual Shape* me() { return this; } virtual int sides() const = 0; };
struct Padding { virtual ~Padding() = default; long pad = 1; };
struct Square : Padding, Shape { Square* me() override { return this; } int sides() const override { return 4; } int edge = 5; };
struct Circle : Shape { int sides() const override { return 0; } };
inline std::unique_ptr<Shape> make_square() { return std::make_unique<Square>(); }
inline std::shared_ptr<Shape> make_local() { struct Local : Square {}; return std::make_shared<Local>(); }
inline Shape& as_shape(Shape& s) { return s; }
inline std::vector<std::shared_ptr<Shape>> shapes() { return {std::make_shared<Square>(), std::make_shared<Circle>()}; }
template <class D> struct Doubling { int twice() const { return static_cast<const D*>(this)->n * 2; } D& chain() { return *static_cast<D*>(this); } };
template <class B> struct Mixin : B { int mixed() const { return this->n + 1; } };
struct Plain : Doubling<Plain> { int n = 21; };
struct Mixed : Mixin<Plain> {};
template <class T, int N = 2> struct Box { T item{}; int kind() const { return N; } static inline int count = N; struct Inner { T v{}; }; Inner inner() { return {}; } };
template <class T, int N> struct Box<T*, N> { int partial() const { return -N; } };
template <> struct Box<bool, 2> { int full() const { return 99; } };
using IntBox = Box<int>;
typedef Box<std::int32_t, 1 + 1> SameBox;
using PointerBox = Box<int*, 3>;
using BoolBox = Box<bool>;
inline Box<double, 7> unnamed_box() { return {1.5}; }
inline int open_box(const Box<signed, 2>& box) { return box.item; }
enum class Mode { Fast, Slow };
template <Mode M, char C, long L> struct Tagged { long tag() const { return int(M) + C + L; } };
using Tag = Tagged<Mode::Slow, '>', -70>;
struct Qualified {
    int get() & { return 1; }
    int get() const& { return 2; }
    int get() && { return 3; }
    int only_rvalue() && { return 4; }
    const Qualified& frozen() const { return *this; }
};

struct Variant { int tag = 0; union { int i; float f; }; struct { short x, y; } point{}; enum { Small = 1, Large = 2 } size = Small; };
union Bits { std::uint32_t word; std::uint8_t bytes[4]; struct { std::uint16_t low, high; }; };
typedef struct { int x; } Named;
typedef enum { Red, Green } Colour;
enum { Loose = 12 };
struct Flags { unsigned a : 3 = 0; int b : 4 = 0; unsigned : 2; bool c : 1 = false; std::uint64_t wide : 40 = 0; Colour colour : 2 = Red; };
struct __attribute__((packed)) Packed { char c = 'a'; int i = 1; double d = 2; short s[2] = {3, 4}; };
struct alignas(256) Aligned { int n = 1; bool aligned() const { return reinterpret_cast<std::uintptr_t>(this) % 256 == 0; } };
inline Aligned make_aligned() { return {}; }
struct Pooled {
    static inline int news = 0, deletes = 0;
    static void* operator new(std::size_t n) { ++news; return std::malloc(n); }
    static void operator delete(void* p) { ++deletes; std::free(p); }
    int n = 1;
};
inline Pooled make_pooled() { return {}; }
inline void consume_pooled(std::unique_ptr<Pooled>) {}
struct StackOnly { static void* operator new(std::size_t) = delete; int n = 6; };
inline StackOnly make_stack_only() { return {}; }
struct NoAddress { void operator&() const = delete; int n = 3; NoAddress& me() { return *this; } };
struct Members {
    static inline int shared = 1;
    static constexpr double ratio = 0.5;
    const int fixed = 4;
    int row[3] = {1, 2, 3};
    int grid[2][2] = {{1, 2}, {3, 4}};
    char code[4] = "abc";
    Named named{1};
    std::string text = "t";
    static int read_shared() { return shared; }
};
inline int counter = 3;
inline int read_counter() { return counter; }
inline int sum_named(const Named* p, int n) { int s = 0; while (n--) s += p[n].x; return s; }
struct Clash { int close() { return 1; } int address = 2; };

struct Num {
    int v;
    explicit Num(int v) : v(v) {}
    Num operator+(const Num& o) const { return Num(v + o.v); }
    int add(int) const { return -1; }
    Num operator*(int k) const { return Num(v * k); }
    Num& operator-=(int k) { v -= k; return *this; }
    Num& operator++() { ++v; return *this; }
    Num operator++(int) { return Num(v++); }
    Num operator~() const { return Num(~v); }
    explicit operator double() const { return v; }
    auto operator<=>(const Num&) const = default;
    friend std::ostream& operator<<(std::ostream& o, const Num& n) { return o << "Num " << n.v; }
};
inline Num operator-(int k, const Num& n) { return Num(k - n.v); }
struct Smart { Named n{8}; Named* operator->() { return &n; } Named& operator*() { return n; } };
struct Row {
    int d[3] = {1, 2, 3};
    std::size_t size() const { return 3; }
    int* begin() { return d; }
    int* end() { return d + 3; }
    int& operator[](std::size_t i) { return d[i]; }
};
struct Endless { int operator[](int i) const { return i; } };
struct Range {
    struct End {};
    struct At { int i; int operator*() const { return i; } At& operator++() { ++i; return *this; } bool operator!=(End) const { return i < 3; } };
    At begin() const { return {0}; }
    End end() const { return {}; }
};
struct Text { std::string s = "full"; };
struct Meters { Meters(double v) : v(v) {} double v; };
struct Trip { Trip(Meters m) : v(m.v) {} double v; };
inline int category(const Text&) { return 1; }
inline int category(Text&& t) { Text gone = std::move(t); return 2; }
inline std::string sink(Text&& t) { return std::move(t.s); }
inline std::string copy_in(Text t) { return std::move(t.s); }
inline double distance(Meters m) { return m.v; }
inline double trip(Trip t) { return t.v; }
inline int number(Num n) { return n.v; }
inline int last_resort(Meters) { return 1; }
inline int last_resort(double) { return 2; }
inline int nearest(const Doubling<Plain>&) { return 1; }
inline int nearest(const Plain&) { return 2; }
inline int carry(const char*) { return -1; }
inline int carry(const std::string& s) { return int(s.size()); }
inline int tie(int*) { return 1; }
inline int tie(double*) { return 2; }
inline int crossed(int, double) { return 1; }
inline int crossed(double, int) { return 2; }
struct Both { static int call(int) { return 1; } int call() { return 2; } };
inline int skipping(int a = 1, Named b = {2}, const std::string& c = "xyz") { return a * 100 + b.x * 10 + int(c.size()); }
struct Failure : std::runtime_error { explicit Failure(int c) : runtime_error("failed"), code(c) {} int code; };
struct BadValue : std::invalid_argument { BadValue() : invalid_argument("bad") {} };
inline void fail(int how) { if (how == 0) throw Failure(4); if (how == 1) throw BadValue(); throw std::overflow_error("over"); }
}
