// Objects that count themselves, and every way of borrowing, keeping and giving them away.
#pragma once
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
namespace lifetimes {
struct Count {
    static inline int alive = 0;
    Count() { ++alive; }
    Count(const Count&) { ++alive; }
    Count& operator=(const Count&) { return *this; }
    ~Count() { alive -= born_ == epoch_; }
    // Forgets the objects that exist now, such as those in a failed test's traceback.
    static void restart() { alive = 0; ++epoch_; }
private:
    static inline int epoch_ = 0;
    int born_ = epoch_;
};
struct Part {
    int value = 7;
    void bump() { ++value; }
    int which() { return 1; }
    int which() const { return 2; }
};
struct Handle { Part* part; int read() const { return part->value; } };
class Item {
    Count count_;
public:
    explicit Item(int id = 0) : id(id) {}
    int id;
    Part part;
    int numbers[3] = {1, 2, 3};
    std::vector<int> list{1, 2};
    Item next() const { return Item(id + 1); }
    Part& borrow() { return part; }
    const Part& look() const { return part; }
    const Item& frozen() const { return *this; }
    const int& id_ref() const { return id; }
    Handle handle() { return {&part}; }
    std::vector<Part*> parts() { return {&part}; }
    std::optional<Handle> maybe_handle() { return handle(); }
    std::pair<Part*, int> pair() { return {&part, 1}; }
    std::span<int> span() { return numbers; }
    int during(const std::function<void()>& f) { f(); return id; }
};
inline Part& part_of(Item& item) { return item.part; }
inline Item* second(Item*, Item* b) { return b; }
inline Part* through(Handle h) { return h.part; }
inline void mutate(Part& p) { p.bump(); }
inline void mutate_pointer(Part* p) { p->bump(); }
inline int by_value(Part p) { return p.value; }
inline const Item& same(const Item& item) { return item; }
struct Boxed { Boxed(int v) : value(v) {} int value; Count count; };
inline const Boxed& same_boxed(const Boxed& b) { return b; }
inline const Item& or_default(const Item& item = Item(5)) { return item; }
struct Node { int value = 0; Node* following = nullptr; Node* next() { return following; } };
class Chain {
    Count count_;
    std::vector<Node> nodes_;
public:
    explicit Chain(int n) : nodes_(n) {
        for (int i = 0; i < n; ++i) nodes_[i] = {i, i + 1 < n ? &nodes_[i + 1] : nullptr};
    }
    Node* first() { return &nodes_[0]; }
    auto begin() { return nodes_.begin(); }
    auto end() { return nodes_.end(); }
};
class Keeper {
    const Item* item_ = nullptr;
    Handle handle_{};
    std::vector<Item*> all_;
public:
    static inline int alive_at_destruction = -1;
    Keeper() = default;
    explicit Keeper(const Item& item) : item_(&item) {}
    explicit Keeper(Handle h) : handle_(h) {}
    explicit Keeper(std::vector<Item*> all) : item_(all.at(0)), all_(all) {}
    ~Keeper() { alive_at_destruction = Count::alive; }
    void set(Item* item) { item_ = item; }
    void refer(const Item& item) { item_ = &item; }
    void refer(Item&&) = delete;
    void copy_from(const Item& item) { copied = item.id; }
    int inspect(Item* item) const { return item->id; }
    int read() const { return item_ ? item_->id : handle_.read(); }
    Item* field = nullptr;
    const char* text = nullptr;
    int copied = 0;
};
struct Outer { Keeper keeper; };
struct Peer { Count count; Peer* other = nullptr; void link(Peer* p) { other = p; } };
struct Label { explicit Label(const char* t) : text_(t) {} std::string read() const { return text_; } private: const char* text_; };
struct Window { Window(const double* d, int n) : d_(d), n_(n) {} double last() const { return d_[n_ - 1]; } private: const double* d_; int n_; };
inline std::shared_ptr<Item> shared(int id) { return id < 0 ? nullptr : std::make_shared<Item>(id); }
inline std::shared_ptr<const Item> shared_const() { return std::make_shared<Item>(1); }
inline std::unique_ptr<Item> unique(int id) { return std::make_unique<Item>(id); }
struct Store {
    std::shared_ptr<Item> held;
    std::vector<std::unique_ptr<Item>> owned;
    void share(std::shared_ptr<Item> item) { held = std::move(item); }
    void adopt(std::unique_ptr<Item> item) { owned.push_back(std::move(item)); }
    void adopt_two(std::unique_ptr<Item> a, std::unique_ptr<Item> b) { adopt(std::move(a)); adopt(std::move(b)); }
    void clear() { held.reset(); owned.clear(); }
};
struct Shelf { std::vector<Item> items{Item(1), Item(2)}; std::map<int, Item> by_id{{1, Item(1)}}; };

struct Signal {
    std::vector<std::function<int(int)>> slots;
    void connect(std::function<int(int)> f) { slots.push_back(std::move(f)); }
    int emit(int v) { int sum = 0; for (auto& f : slots) sum += f(v); return sum; }
};
struct Hooks {
    std::function<int(int)> hook;
    int (*plain)(int) = nullptr;
    void add(int (*f)(int)) { all_.push_back(f); }
    int run(int v) { int sum = 0; for (auto f : all_) sum += f(v); return sum; }
    int run_fields(int v) { return (hook ? hook(v) : 0) + (plain ? plain(v) : 0); }
private:
    std::vector<int (*)(int)> all_;
};
inline std::function<int(int)> adder(int n) { return [n, count = Count()](int v) { return v + n; }; }
inline int lend(const std::function<void(Item&)>& f) { Item item(3); f(item); return item.id; }
inline void lend_const(const std::function<void(const Item&)>& f) { f(Item(3)); }
inline void give(const std::function<void(Item)>& f) { f(Item(4)); }
inline int take(const std::function<Item()>& f) { return f().id; }
inline std::string text_from(const std::function<std::string(const std::string&)>& f) { return f("in"); }
inline std::string chars_from(const char* (*f)()) { const char* p = f(); return p; }
inline int edit(const std::function<void(int&)>& f) { int v = 1; f(v); return v; }
struct Trace { static inline int finished = 0; static inline int seen = -1; };
extern "C" inline int lifetimes_c_call(int (*f)(int)) { Trace::seen = f(1); return ++Trace::finished; }
inline int no_throw(const std::function<int(int)>& f) noexcept { Trace::seen = f(1); return ++Trace::finished; }
inline int unwinding(const std::function<int(int)>& f) { Item guard; return f(1); }
inline int swallowing(const std::function<int(int)>& f) { try { return f(1); } catch (...) { return -1; } }
inline int on_thread(const std::function<int(int)>& f) { int r = -1; std::thread([&] { r = f(1); }).join(); return r; }
struct Parting { std::function<void()> last; ~Parting() { if (last) last(); } };
struct Gate {
    std::atomic<bool> entered_{false}, open_{false};
    bool entered() const { return entered_; }
    void open() { open_ = true; }
    bool wait() {
        entered_ = true;
        for (int i = 0; i < 20000 && !open_; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        return open_;
    }
    void spin() { entered_ = true; while (!open_) {} }
};
class Visitor {
    Count count_;
public:
    Visitor() { }
    virtual ~Visitor() = default;
    virtual int visit(Item& item) { return item.id; }
    virtual int quiet() noexcept { return 1; }
    virtual std::unique_ptr<Item> make() { return nullptr; }
    virtual const std::string& name() const { static std::string n = "base"; return n; }
    virtual int twin(int) { return 1; }
    virtual int twin(const std::string&) { return 2; }
    int run() { return step() + hidden(); }
protected:
    virtual int step() { return 10; }
private:
    virtual int hidden() { return 1; }
};
inline int visit(Visitor& v) { Item item(6); return v.visit(item); }
inline int quiet(Visitor& v) { return v.quiet(); }
inline int made(Visitor& v) { return v.make()->id; }
inline std::string name_of(const Visitor& v) { return v.name(); }
inline int twins(Visitor& v) { return v.twin(1) * 10 + v.twin("a"); }
inline Visitor* identity(Visitor* v) { return v; }
struct Host {
    void adopt(std::unique_ptr<Visitor> v) { v_ = std::move(v); }
    std::unique_ptr<Visitor> release() { return std::move(v_); }
    int run() { return v_->run(); }
private:
    std::unique_ptr<Visitor> v_;
};
}
