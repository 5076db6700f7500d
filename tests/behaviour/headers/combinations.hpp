// Lifetimes where two features meet: smart pointers with subclasses, callbacks with containers, views with outs.
#pragma once
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace combinations {

struct Item {
    static inline int alive = 0;
    Item(std::string name = "") : name(name) { ++alive; }
    Item(const Item& other) : Item(other.name) {}
    Item& operator=(const Item&) = default;
    ~Item() { --alive; }
    std::string name;
};

struct Plugin {
    virtual ~Plugin() = default;
    virtual int run() { return 1; }
    virtual bool describe(std::string& text) { return false; }
};
struct Timer { virtual ~Timer() = default; };

struct Host {
    void share(std::shared_ptr<Plugin> plugin) { shared = plugin; }
    bool attach(Plugin& plugin) { return attached = &plugin; }
    int run() { return shared ? shared->run() : attached->run(); }
private:
    std::shared_ptr<Plugin> shared;
    Plugin* attached = nullptr;
};

inline std::string described(Plugin& plugin) {
    std::string text = "before";
    return plugin.describe(text) ? text : "";
}

inline Item* raw(const std::shared_ptr<Item>& item) { return item.get(); }
inline int alive_while_read(const std::function<std::vector<Item*>()>& make) {
    auto items = make();
    return Item::alive;
}
inline Item* choose(std::function<Item*()> make) { return make(); }
inline float fill(const std::function<void(std::span<float>)>& write) {
    float cells[2] = {};
    write(cells);
    return cells[1];
}

struct Token { std::string_view text; };
inline bool lex(std::string_view source, Token& token) { return token.text = source, true; }
struct Lexer {
    bool next(Token& token) const { return token.text = source.name, true; }
    Item source{"held by the lexer"};
};

struct Job : std::enable_shared_from_this<Job> { Item item; };
inline std::shared_ptr<Job> running;
inline void start(std::shared_ptr<Job> job) { running = job; }
inline void finish(std::unique_ptr<Job>) {}

struct Shelf {
    std::vector<int> numbers{3, 1, 2};
    std::vector<Item> items{Item("b"), Item("a")};
    std::map<std::string, Item> named{{"a", Item("first")}};
    std::set<int> marks;
};

struct Cache {
    std::string& operator[](int key) { return entries[key]; }
    bool contains(int key) const { return entries.count(key); }
    std::size_t size() const { return entries.size(); }
    auto begin() const { return entries.begin(); }
    auto end() const { return entries.end(); }
private:
    std::map<int, std::string> entries;
};

struct Pair {
    static constexpr int size() { return 2; }
    double operator[](int index) const { return cells[index]; }
    const double* begin() const { return cells; }
    const double* end() const { return cells + 2; }
    double cells[2] = {0, 1};
};
inline const Pair& unit() { static Pair pair; return pair; }

inline int depth(const std::vector<double>&) { return 1; }
inline int depth(const std::vector<std::vector<double>>&) { return 2; }

}  // namespace combinations
