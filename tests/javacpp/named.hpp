#pragma once
#include <memory>
#include <string>
#include <vector>

namespace named {

// ---- Suffixes ----

struct Point { int x = 1, y = 2; };
struct Entry { std::string label = "a label that is too long for a small string"; Point at; };
struct Shape {
    struct { int weight = 0; char tag[4] = "ab"; } corners[3];
    Point grid[2][2];
    Point centre;
    std::vector<int> marks = {4, 5};
    Point& anchor() { return centre; }
    Point* find(bool found) { return found ? &centre : nullptr; }
    Entry entry() const { return {}; }
    static Point origin() { return {8, 9}; }
    template <class T> T as() const { return T(2.5); }
};
struct Pair { Point first; int second = 0; };
inline Point corner{3, 4};
inline Point shifted(int by, int more = 0) { return {by + more, 0}; }
inline std::string greeting() { return std::string(40, 'g'); }
inline std::unique_ptr<Point> boxed() { return std::make_unique<Point>(); }
inline void nothing() {}
template <class T> std::vector<T> zeros(int count) { return std::vector<T>(count); }

// ---- Factories ----

inline int alive = 0;
inline int count() { return alive; }
struct Counted {
    Counted() { ++alive; }
    Counted(const Counted&) { ++alive; }
    ~Counted() { --alive; }
};

struct Shared : std::enable_shared_from_this<Shared> {
    explicit Shared(int n = 1) : n(n) {}
    explicit Shared(const Point* point) : point(point) {}
    long owners() { return shared_from_this().use_count() - 1; }
    int x() const { return point->x; }
    int n = 0;
private:
    const Point* point = nullptr;
    Counted counted;
};
inline std::shared_ptr<Shared> stored;
inline void store(std::shared_ptr<Shared> shared) { stored = shared; }

class Pooled {
public:
    static Pooled* create(int n) { return n < 0 ? nullptr : new Pooled(n); }
    static Pooled* create(const std::string& text) { return new Pooled(int(text.size())); }
    void release() { delete this; }
    int n;
private:
    explicit Pooled(int n) : n(n) {}
    ~Pooled() = default;
    Counted counted;
};

struct Handle;
inline Handle* open_handle(int n) { ++alive; return reinterpret_cast<Handle*>(new int(n)); }
inline int read_handle(Handle* handle) { return *reinterpret_cast<int*>(handle); }
inline void close_handle(Handle* handle) { --alive; delete reinterpret_cast<int*>(handle); }

struct Animal {
    virtual ~Animal() = default;
    virtual int legs() const = 0;
    Counted counted;
};
struct Padding { virtual ~Padding() = default; long pad = 0; };
struct Dog : Padding, Animal { int legs() const override { return 4; } };
inline std::unique_ptr<Dog> adopt() { return std::make_unique<Dog>(); }
inline int legs_of(const Animal& animal) { return animal.legs(); }

struct Length {
    Length(int n) : n(n) {}
    Length(int n, int m) : n(n + m) {}
    int n;
};
inline Length doubled(int n) { return Length(2 * n); }
inline int measure(const Length& length) { return length.n; }

}  // namespace named
