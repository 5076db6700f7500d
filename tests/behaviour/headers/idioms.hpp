// Habits of older libraries, and ways of storing an argument that a signature only hints at.
#pragma once
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace idioms {

struct Handle {
    using SafeBool = void (*)(Handle***);
    const int* target = nullptr;
    operator SafeBool() const { return target ? [](Handle***) {} : SafeBool(); }
    int read() const { return *target; }
};

class Matches {
public:
    void add(Handle handle) { handles_.push_back(handle); }
    const Handle* begin() const { return handles_.data(); }
    const Handle* end() const { return handles_.data() + handles_.size(); }
private:
    std::vector<Handle> handles_;
};

struct Document {
    static inline int alive = 0;
    Document() { ++alive; }
    ~Document() { --alive; }
    Handle root() const { return {&value}; }
    Matches select() const { Matches found; found.add(root()); return found; }
    int value = 7;
};

struct Observer { virtual ~Observer() = default; virtual int seen() { return 1; } };
class Subject {
public:
    void attach(Observer& observer) { observer_ = &observer; }
    int fire() { return observer_->seen(); }
private:
    Observer* observer_ = nullptr;
};

class Slice {
public:
    void set(std::string_view text) { text_ = text; }
    const char* data() const { return text_.data(); }
    std::size_t size() const { return text_.size() / 2; }
private:
    std::string_view text_;
};

struct Table {
    int operator[](const std::string&) const { return 1; }
    bool contains(const std::string& key) const { return key == "a"; }
    const int* begin() const { return nullptr; }
    const int* end() const { return nullptr; }
};

struct Lookup {
    int operator[](int) const { return 1; }
    int count(int key) const { return key == 4; }
};

constexpr int kFromFlag = N;

inline void binary(std::string& out) { out = "\xc3\xa9\xff"; }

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

struct Setting {
    operator int() const { return int(whole); }
    operator long long&() { return whole; }
    operator float() const { return float(real); }
    operator double&() { return real; }
    Setting& operator=(long value) { return whole = value, *this; }
    Setting& operator=(const long long& value) { return whole = value, *this; }
    Setting& operator[](const char*) { return *this; }
    long long whole = 5000000000;
    double real = 0.1;
};

template <class T> struct Amount {
    T value;
    template <class U> Amount& operator*=(U factor) { return value *= factor, *this; }
};
template <class T> Amount<T> operator+(const Amount<T>& a, const Amount<T>& b) { return {a.value + b.value}; }
template <class T> Amount<T> operator-(const Amount<T>& a) { return {-a.value}; }
template <class T> Amount<T> operator*(T factor, const Amount<T>& a) { return {factor * a.value}; }
template <class A> struct Quotient {
    const A &above, &below;
    operator A() const { return {above.value / below.value}; }
};
template <class T> Quotient<Amount<T>> operator/(const Amount<T>& a, const Amount<T>& b) { return {a, b}; }
using Weight = Amount<float>;

template <class T> struct Scale {
    Scale(T factor = 2) : factor(factor) {}
    Scale(const Amount<T>&) : factor(0) {}
    T factor;
};
template <class T> Scale<T> operator*(const Scale<T>& a, const Scale<T>& b) { return a.factor * b.factor; }
template <class T> Scale<T> operator/(const Scale<T>& a, const Scale<T>& b) { return a.factor / b.factor; }
template <class T> Amount<T> operator*(const Scale<T>& a, const Amount<T>& b) { return {a.factor * b.value}; }
template <class T> Amount<T>& operator*=(Amount<T>& a, const Scale<T>& b) { return a.value *= b.factor, a; }
template <class T> Scale<T> operator+(const Scale<T>& a, const std::type_identity_t<Scale<T>>& b) {
    return a.factor + b.factor;
}
using Doubling = Scale<float>;

template <int Rows, int Columns> struct Grid {
    template <int K> Grid<Rows, K> operator*(const Grid<Columns, K>&) const { return {}; }
};
using Square = Grid<2, 2>;
using Column = Grid<2, 1>;

struct Caption {
    Caption& titled(const char* given) { return text = given, *this; }
    bool setText(const char* given) { return text = given; }
    const char* text = "";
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

struct Maybe {
    Maybe() {}
    ~Maybe() {}
    bool has = false;
    union { std::string text; };
};

template <int A> struct Power { int value = 2; };
template <int A, int B> Power<A + B> operator*(Power<A>, Power<B>) { return {}; }
using Length = Power<1>;

struct Day { int number = 24; };
template <class Char> std::basic_ostream<Char>& operator<<(std::basic_ostream<Char>& out, const Day& day) {
    return out << "day " << day.number;
}
inline bool print(std::ostream* out) { return out && *out << Day(); }

struct Complaint {
    std::string GetMsg() const { return "no such column"; }
    int column = 4;
};
inline void complain() { throw Complaint(); }

inline int prefixed_sum(int a, int b) { return a + b; }

using OnText = void (*)(const char* text, int length);
inline void feed(OnText call) { call("a\0bcdef", 3); }
inline void feed_unnamed(std::function<void(const char*, std::size_t)> call) { call("abcdef", 2); }
inline void feed_some(void (*call)(const char* s, std::size_t n)) { call("abcdef", 3); }
inline void feed_count(void (*call)(const char* word, std::size_t count)) { call("hello", 2); }
inline void feed_total(void (*call)(const char* chunk, std::size_t total_bytes)) { call("hi", 500000000); }
inline void feed_key(void (*call)(const char* key, std::size_t)) { call("abcdef", 1); }
inline void feed_message(void (*call)(const char* message, int msg_len)) { call("abcdef", 5); }
inline void feed_line(const std::function<void(const char* file, std::size_t line)>& call) { call("abcdef", 2); }
inline void feed_file(const std::function<void(const char* path, std::size_t size)>& call) { call("abcdef", 2); }
struct Reader {
    virtual ~Reader() = default;
    virtual void chunk(const char* data, std::size_t size) = 0;
    void run() { chunk("abcdef", 4); }
};

inline std::chrono::system_clock::time_point hour_after(std::chrono::system_clock::time_point start) {
    return start + std::chrono::hours(1);
}
inline std::chrono::steady_clock::time_point same_tick(std::chrono::steady_clock::time_point tick) { return tick; }

inline std::unique_ptr<std::string> shout(std::unique_ptr<std::string> text) {
    return text ? std::make_unique<std::string>(*text + "!") : nullptr;
}
inline std::shared_ptr<const std::vector<int>> repeat(const std::unique_ptr<int>& value) {
    return std::make_shared<const std::vector<int>>(2, *value);
}
inline void wide_name(const wchar_t** name) { *name = L"naïve"; }
inline std::size_t count_bytes(const char*, std::size_t size) { return size; }

}  // namespace idioms

#define idioms_sum idioms::prefixed_sum

extern "C" {
struct idioms_file;
struct idioms_port;
struct idioms_node { int size; };
inline idioms_file* idioms_file_open() { static int file; return (idioms_file*)&file; }
inline int idioms_file_close(idioms_file*) { static int busy = 2; return --busy; }
inline void idioms_file_delete_line(idioms_file*) {}
inline int idioms_file_should_close(idioms_file*) { return 0; }
inline int idioms_file_bytes_free(idioms_file*) { return 0; }
struct idioms_door;
inline idioms_door* idioms_front_door() { static int door; return (idioms_door*)&door; }
inline void idioms_door_open(idioms_door*) {}
inline void idioms_door_close(idioms_door*) {}
struct idioms_text { int size; };
inline idioms_text* idioms_scratch_text() { static idioms_text text{1}; return &text; }
inline void idioms_text_init(idioms_text* text) { text->size = 1; }
inline void idioms_text_free(idioms_text* text) { text->size = 0; }
inline idioms_port* idioms_port_open(idioms_file*) { return nullptr; }
struct idioms_ctx;
inline idioms_ctx* idioms_context_create() { static int context; return (idioms_ctx*)&context; }
inline int idioms_context_destroy(idioms_ctx*) { return 0; }
inline idioms_port* idioms_port_new() { static int port; return (idioms_port*)&port; }
inline void idioms_port_close(idioms_port*) {}
inline void IDIOMS_freePort(idioms_port*) {}
inline idioms_node* idioms_node_load() { static idioms_node node{1}; return &node; }
inline void idioms_node_Delete(idioms_node* node) { node->size = 0; }
}
