#pragma once
#include <array>
#include <atomic>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <variant>
#include <vector>

namespace stressed {

/// Counts its instances, and ends the process if one is used or destroyed after its destruction.
class Counted {
public:
    Counted() { ++alive_; }
    Counted(const Counted& other) { other.check(), ++alive_; }
    Counted& operator=(const Counted& other) { return check(), other.check(), *this; }
    ~Counted() { check(), mark_ = 0, --alive_; }
    int check() const {
        if (mark_ != 0x600dcafe) std::fputs("a destroyed object was used\n", stderr), std::abort();
        return 1;
    }
    static int alive() { return alive_; }

private:
    volatile int mark_ = 0x600dcafe;
    static inline std::atomic<int> alive_{0};
};

namespace threads {

inline std::atomic<int> waiting_{0}, opened_{0}, ticks_{0};
inline int waiting() { return waiting_; }
inline int ticks() { return ticks_; }
inline void open_gate() { opened_ = 1; }
inline void nap() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }
inline void wait_at_gate() {
    ++waiting_;
    while (!opened_) nap();
}

struct Node {
    virtual ~Node() = default;
    virtual int step(int n) { return part.check() * n; }
    int blocked() const { return wait_at_gate(), part.check(); }
    int napping() const { return nap(), part.check(); }
    Node copy() const { return *this; }
    Counted& borrow() { return part; }
    void link(Node* other) { next = other; }
    void listen(std::function<int(int)> f) { listener_ = std::move(f); }
    void hook(int (*f)(int)) { hook_ = f; }
    int fire(int n) { return listener_ ? listener_(n) : hook_(n); }

    Counted part;
    Node* next = nullptr;

private:
    std::function<int(int)> listener_;
    int (*hook_)(int) = nullptr;
};

inline int blocked_on(const Node& node) { return node.blocked(); }
inline int blocked_on_all(const std::vector<const Node*>& nodes) { return nodes[0]->blocked(); }
inline std::shared_ptr<Node> shared() { return std::make_shared<Node>(); }
inline std::unique_ptr<Node> unique() { return std::make_unique<Node>(); }
inline int consume(std::unique_ptr<Node> node) { return node ? (nap(), node->step(1)) : 0; }
inline int drive(Node& node, int n) { return node.step(n); }
inline int call(std::function<int(int)> f, int n) { return f(n); }
inline int call_pointer(int (*f)(int), int n) { return f(n); }
inline int call_on_thread(std::function<int(int)> f, int n) {
    std::thread([&] { n = f(n); }).join();
    return n;
}
inline void call_forever(std::function<int(int)> f) {
    for (;;) f(++ticks_);
}
inline void detach(std::function<int(int)> f) { std::thread(call_forever, f).detach(); }
inline void detach_pointer(int (*f)(int)) { detach(f); }
inline void detach_node(std::shared_ptr<Node> node) { detach([node](int n) { return node->step(n); }); }

/// Its destructor waits for a thread that calls back.
class Ticker {
public:
    explicit Ticker(std::function<int(int)> f) : thread_([this, f] { while (!stop_) f(++ticks_); }) {}
    ~Ticker() { stop_ = true, thread_.join(); }

private:
    std::atomic<bool> stop_{false};
    Counted part_;
    std::thread thread_;
};

/// These are destroyed, and the callback is called, after the interpreter has gone.
inline void keep_in_static(std::shared_ptr<Node> node, std::function<int(int)> f) {
    static struct Last {
        std::shared_ptr<Node> node;
        std::function<int(int)> f;
        ~Last() { node->step(f(1)); }
    } last{node, f};
}

}

/// Any input that a signature here allows is safe. A parameter's name tells the tests what kind it is.
namespace wide {

enum Plain { first, second };
enum class Scoped : std::uint8_t { one, two };
using Number = std::int32_t;

struct Other { Counted part; };

struct Item {
    Item() = default;
    explicit Item(const std::string& text) : text(text) {}
    virtual ~Item() = default;
    virtual int read() const { return part_.check(); }
    void change() { part_.check(); }
    void change_to(const Item& item) { part_ = item.part_; }
    const Item& frozen() const { return *this; }
    bool operator<(const Item& item) const { return read() < item.read(); }
    int operator()(int i32) const { return read() & i32; }
    static int of(std::uint16_t u16) { return u16; }

    std::int8_t i8 = 0;
    unsigned bits : 3;
    double f64 = 0;
    Scoped scoped = Scoped::one;
    std::string text;
    std::vector<int> numbers;
    int triple[3] = {};
    static inline std::uint64_t u64 = 0;

private:
    Counted part_;
};

struct Row {
    std::size_t size() const { return 3; }
    int* begin() { return cells_; }
    int* end() { return cells_ + 3; }
    const int* begin() const { return cells_; }
    const int* end() const { return cells_ + 3; }

private:
    int cells_[3] = {};
};

inline bool signed_(std::int8_t i8, std::int16_t i16, Number i32, std::int64_t i64) { return i8 ^ i16 ^ i32 ^ i64; }
inline bool unsigned_(std::uint8_t u8, std::uint16_t u16, unsigned u32, std::uint64_t u64) { return u8 ^ u16 ^ u32 ^ u64; }
inline int one_int(int i32) { return i32; }
inline std::uint64_t one_unsigned(std::uint64_t u64) { return u64; }
inline double one_double(double f64) { return f64; }
inline double reals(float f32, double f64, std::complex<double> z) { return f32 + f64 + z.real(); }
inline bool small(bool flag, char letter) { return flag && letter; }
inline int enums(Plain plain, Scoped scoped) { return sizeof plain + static_cast<int>(scoped); }
inline int defaults(int i32 = 1, double f64 = 2, const std::string& text = "x") { return i32 && f64 && text.size(); }
inline std::string texts(std::string text, std::wstring wide) { return wide.empty() ? text : ""; }
inline std::size_t view(std::string_view text) { return std::string(text).size(); }
inline std::size_t c_string(const char* chars) { return chars ? std::strlen(chars) : 0; }
inline int by_value(Item item) { return item.read(); }
inline int by_const(const Item& item) { return item.read(); }
inline void by_reference(Item& target) { target.change(); }
inline void by_rvalue(Item&& target) { target.change(); }
inline int by_const_pointer(const Item* item_or_none) { return item_or_none ? item_or_none->read() : 0; }
inline void by_pointer(Item* target_or_none) { if (target_or_none) target_or_none->change(); }
inline int by_shared(std::shared_ptr<Item> target_or_none) { return by_const_pointer(target_or_none.get()); }
inline int by_unique(std::unique_ptr<Item> given) { return by_const_pointer(given.get()); }
inline int give_and_use(std::unique_ptr<Item> given, int i32) { return by_const_pointer(given.get()) & i32; }
inline void out_reference(int& out) { out = ~out; }
inline void out_pointer(int* out_or_none) { if (out_or_none) *out_or_none = ~*out_or_none; }
inline void out_string(std::string& out_text) { out_text += "x"; }
inline bool address(const void* anything) { return anything; }
inline std::vector<int> vector(std::vector<int> numbers) { return numbers; }
inline std::size_t array(std::array<int, 3> triple) { return triple.size(); }
inline std::vector<Item> objects(const std::vector<Item>& items) { return items; }
inline std::size_t set(const std::set<int>& members) { return members.size(); }
inline std::size_t map(const std::map<std::string, int>& table) { return table.size(); }
inline int pair(std::pair<int, std::string> couple) { return couple.first; }
inline bool optional(std::optional<int> i32_or_none) { return i32_or_none.has_value(); }
inline std::size_t variant(std::variant<int, std::string> i32_or_text) { return i32_or_text.index(); }
inline int function(std::function<int(int)> callback) { return callback ? callback(1) : 0; }
inline int function_pointer(int (*callback)(int)) { return callback ? callback(1) : 0; }
inline int factory(std::function<Item()> maker) { return maker ? maker().read() : 0; }

}
}
