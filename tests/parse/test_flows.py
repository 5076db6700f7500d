"""Where a function may leave the addresses that it is given."""

import pytest

from generator._model.flows import HOLDER, RECEIVER, RESULT, STATIC, Evidence
from generator._model.request import Request

PRELUDE = """
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <thread>
#include <variant>
#include <vector>
struct Item { int n = 0; std::string name; };
struct Sink { virtual ~Sink(); virtual void write(const std::string&); };
struct Slot { const Item* item = nullptr; void set(const Item& i) { item = &i; } void hide(Item*); };
struct Ref { const Item& item; int n; };
struct Brush { Brush(const Item& i, std::string l = "") : item(i), label(l) {} const Item& item; std::string label; };
struct Copy { Copy(const Item& i) : n(i.n) {} int n; Item* other = nullptr; };
struct Hooks { int (*run)(int); };
struct Node { Node(Item* i, Node* n) : item(i), next(n) {} Item* item; Node* next; };
template <class T> struct Counted {
    explicit Counted(T* p) : p(p) {}
    Counted(const Counted& o) : p(o.p) {}
    ~Counted() { delete p; }
    T* p;
};
struct Vault { std::mutex mutex; std::vector<int> all; };
struct Locked { Locked(Vault& v) : guard(v.mutex) {} std::lock_guard<std::mutex> guard; };
struct Pooled { Pooled(std::pmr::memory_resource* r) : all(r) {} std::pmr::vector<int> all; };
struct Inheriting : Brush { using Brush::Brush; };
struct Registry {
    static std::shared_ptr<Registry> get() { static auto one = std::make_shared<Registry>(); return one; }
    std::vector<Item*> all;
};
inline void spin_off(std::function<int()> f) { std::thread(f).detach(); }
inline Item* current;
void elsewhere(const Item&);
"""
FIELDS = """
    const Item* item; Item* other; std::vector<const Item*> items; std::vector<Item> copies; std::vector<Slot> slots;
    std::vector<Brush> brushes; std::vector<Copy> made; std::map<std::string, Item*> named; std::string text;
    std::string_view view; std::function<int()> action; std::uintptr_t bits; Node* head; Hooks hooks; Slot slot;
    std::vector<std::string> names; std::FILE* file; int n; Item own;
    void with_slot(const std::function<void(Slot&)>& use) { use(slot); }
"""
NAMES = {RECEIVER: "this", RESULT: "result", STATIC: "static", HOLDER: "holder"}
VISIBLE = {
    "void f(const Item* a) { item = a; }": "a>this",
    "void f(const Item& a) { item = &a; }": "a>this",
    "void f(const Item& a) { auto& b = a; const Item* c = std::addressof(b); items.push_back(c); }": "a>this",
    "void f(const Item& a) { slot.set(a); }": "a>this",
    "void f(const Item& a) { slots.push_back({&a}); }": "a>this",
    "void f(const Item& a) { Slot s; s.set(a); slots.insert(slots.begin(), s); }": "a>this",
    "void f(const Item& a) { brushes.emplace_back(a); }": "a>this",
    "void f(const Item& a) { action = [&] { return a.n; }; }": "a>this",
    "void f(const Item& a) { for (auto& s : slots) s.item = &a; }": "a>this",
    "void f(const Item& a) { std::for_each(slots.begin(), slots.end(), [&](Slot& s) { s.set(a); }); }": "a>this",
    "void f(const Item& a) { view = a.name; }": "a>this",
    "void f(Item* a) { bits = reinterpret_cast<std::uintptr_t>(a) | 1; }": "a>this",
    "void f(Item* a, const char* b) { named[b] = a; }": "a>this",
    "void f(Item* a) { for (auto& [k, v] : named) v = a; }": "a>this",
    "void f(Item* a) { head = new Node(a, nullptr); }": "a>this",
    "void f(Item* a) { Item* b = nullptr; for (int i = 0; i < 2; ++i) { other = b; b = a; } }": "a>this",
    "void f(Item& a) { action = [b = &a] { return b->n; }; }": "a>this",
    "void f(Item* a, Item* b) { n ? this->f(b, a) : void(other = a); }": "a>this b>this",
    "void f(Item* a) { current = a; }": "a>static",
    "static void f(int (*a)()) { spin_off(a); }": "a>static?",
    "static void f(Item& a) { std::thread t([&] { ++a.n; }); t.detach(); }": "a>static?",
    "static void f(Item& a) { std::thread([](Item& b) { ++b.n; }, std::ref(a)).detach(); }": "a>static?",
    "static void f(Item& a) { std::thread([&] { ++a.n; }).join(); }": "",
    "void f() { std::thread([this] { ++n; }).detach(); }": "this>static?",
    "static void f(void (*a)()) { std::set_terminate(a); }": "a>static",
    "void f(bool (*a)(const Item&)) { n = std::count_if(copies.begin(), copies.end(), a); }": "",
    "static Locked f(Vault& a) { return Locked(a); }": "a>result",
    "static std::unique_lock<std::mutex> f(Vault& a) { return std::unique_lock(a.mutex); }": "a>result",
    "void f(Vault& a) { std::scoped_lock held(a.mutex); ++n; }": "",
    "void f(Item& a) { action = std::bind([](Item& b) { return b.n; }, std::ref(a)); }": "a>this",
    "void f(const char* a) { action = std::bind(std::puts, a); }": "a>this",
    "static Pooled f(std::pmr::memory_resource* a) { return Pooled(a); }": "a>result",
    "static auto f(Vault& a) { return a.all | std::views::take(2); }": "a>result",
    "static void f(Item* a) { Registry::get()->all.push_back(a); }": "a>static",
    "static void f(Item& a) { static Item& first = a; }": "a>static",
    "static auto f(Item& a) { return std::make_unique<Brush>(std::cref(a)); }": "a>result",
    "static auto f(Item& a) { return std::make_unique<Ref>(a, 1); }": "a>result",
    "static Inheriting f(Item& a) { return Inheriting(a); }": "a>result?",
    "static auto f(Item& a) { std::variant<int, Brush> v; v.emplace<Brush>(a); return v; }": "a>result",
    "static std::shared_ptr<Item> f(Item& a) { return {&a, [](Item*) {}}; }": "a>result",
    "void f(Item& a) { std::ranges::find_if(slots, [](Slot& s) { return !s.item; })->set(a); }": "a>this",
    "void f(Item& a) { std::ranges::fill(items, &a); }": "a>this",
    "void f(Item& a) { for (auto& s : slots | std::views::reverse) s.set(a); }": "a>this",
    "void f(Item& a) { std::for_each(slots.begin(), slots.end(), [&](auto& s) { s.set(a); }); }": "a>this?",
    "void f(Item& a) { with_slot([&](Slot& s) { s.set(a); }); }": "a>this",
    "void f(Item& a) { n = (*std::ranges::find_if(items, [&](const Item* b) { return b == &a; }))->n; }": "",
    "void f(const std::string& a) { view = a; }": "a>this",
    "void f(std::string_view a) { view = a.substr(1); }": "*a>this",
    "void f(const std::vector<const Item*>& a) { items.assign(a.begin(), a.end()); }": "*a>this",
    "void f(const std::vector<Item*>& a) { std::copy(a.begin(), a.end(), std::back_inserter(items)); }": "*a>this",
    "void f(const Hooks* a) { hooks = *a; }": "*a>this",
    "void f(const Hooks* a) { std::memcpy(&hooks, a, sizeof hooks); }": "*a>this",
    "void f(const Slot& a) { item = a.item; }": "*a>this",
    "void f(std::shared_ptr<Item> a) { other = a.get(); }": "a>this",
    "void f(Slot& a) const { a.item = &own; }": "this>a",
    "void f() { items.push_back(other); }": "*this>this",
    "static void f(Slot& a, const Item* b) { a.set(*b); }": "b>a",
    "static Ref f(const Item& a) { return {a, 1}; }": "a>result",
    "static std::unique_ptr<Brush> f(const Item& a) { return std::make_unique<Brush>(a); }": "a>result",
    "static std::optional<Brush> f(const Item& a, const Item& b) { return Brush(a, b.name); }": "a>result",
    "std::vector<Brush> f() const { std::vector<Brush> all; all.emplace_back(own); return all; }": "this>result",
    "std::function<int()> f() const { return [this] { return n; }; }": "this>result",
    "static std::vector<Brush> f(const Item& a) { return {Brush(a)}; }": "a>result",
    "Slot f() const { return slot; }": "*this>result",
    "static Counted<Item> f(const Counted<Item>& a) { return Counted<Item>(a.p); }": "*a>result",
    "static Slot f(const Counted<Item>& a) { return {a.p}; }": "a>result",
    "void f(Item* a) { a->n = ++n; }": "",
    "void f(const Item& a) { copies.push_back(a); own = a; text = a.name; elsewhere(a); }": "",
    "void f(const Item& a) { made.emplace_back(a); }": "",
    "void f(const Item& a) { action = [a] { return a.n; }; }": "",
    "void f(const Item& a) { Slot local; local.set(a); n = local.item->n; }": "",
    "void f(Item* a) { items.erase(std::remove(items.begin(), items.end(), a), items.end()); n = other == a; }": "",
    "void f(const char* a) { text = a; names.emplace_back(a); n = named.count(a); }": "",
    "void f(char* a, char* b) { n = b - a; std::fread(a, 1, n, file); std::memcpy(a, text.data(), n); }": "",
    "void f(Sink* a) { a->write(text); }": "",
    "static std::unique_ptr<Copy> f(const Item& a) { return std::make_unique<Copy>(a); }": "",
    "void f(Item* a) { slot.hide(a); }": "a>this?",
    "void f(Item* a __attribute__((noescape)));": "",
    "void f(const Sink& a [[clang::lifetime_capture_by(this)]]);": "a>this",
    "static void f(const Sink& a [[clang::lifetime_capture_by(b)]], Holder& b);": "a>b",
    "static std::function<int()> f(const Sink& a [[clang::lifetimebound]]);": "a>result",
    "std::shared_ptr<Sink> f() const [[clang::lifetimebound]];": "this>result",
}
# Each has the fields of its class, and a declaration.
UNSEEN = {
    ("void* impl;", "void f(Item* a);"): "a>this?",
    ("void* impl;", "void f(const Item& a);"): "",
    ("struct Impl; std::unique_ptr<Impl> impl;", "void f(const Item& a);"): "",
    ("std::vector<Item> items;", "void f(const Item& a);"): "",
    ("std::map<int, Slot> slots;", "void f(const Item& a);"): "a>this?",
    ("Node* head;", "void f(const Item* a);"): "a>this?",
    ("const Item* item;", "void f(const Item* a) const;"): "",
    ("std::FILE* file; int n;", "void f(char* a);"): "",
    ("char* buffer;", "void f(char* a);"): "a>this?",
    ("", "static void f(Slot& a, Item* b);"): "",
    ("", "static void f(const Hooks* a);"): "*a>holder?",
    ("Item own;", "Brush f() const;"): "this>result?",
    ("int n;", "Brush f(const Item& a) const;"): "a>result?",
    ("int n;", "Item f(const Item& a) const;"): "",
}


def shown(function):
    """The flows that decide by themselves, as `source>target`. `*` marks a copy, and `?` an assumption."""
    names = NAMES | {at: each.name for at, each in enumerate(function.parameters)}
    flows = [each for each in function.flows if each.evidence >= Evidence.ASSUMED and each.source != STATIC]
    whole = {(each.source, each.target) for each in flows if not each.copied}
    return " ".join(
        f"{'*' * each.copied}{names[each.source]}>{names[each.target]}{'?' * (each.evidence < Evidence.SHOWN)}"
        for each in flows
        if not (each.copied and (each.source, each.target) in whole)
    )


def named(model, record, name):
    return next(each for each in model.records[record].functions if each.name == name and not each.implicit)


def test_bodies_and_attributes_show_what_is_stored(parse):
    methods = "\n".join(
        text.replace("f(", f"f{number}(", text.count("->f(") + 1) for number, text in enumerate(VISIBLE)
    )
    model = parse(f"{PRELUDE} struct Holder {{ {methods} \n private: {FIELDS} }};", std="c++20").read(Request())
    assert {text: shown(named(model, "Holder", f"f{number}")) for number, text in enumerate(VISIBLE)} == VISIBLE


def test_types_judge_what_is_out_of_sight(read):
    model = read(PRELUDE + "".join(f"class C{n} {{ {case[0]} public: {case[1]} }};" for n, case in enumerate(UNSEEN)))
    assert {case: shown(named(model, f"C{n}", "f")) for n, case in enumerate(UNSEEN)} == UNSEEN


@pytest.fixture
def registering(read):
    return read("""
        #include <algorithm>
        #include <vector>
        struct Ear {};
        struct Bus {
            void add(Ear* e) { ears.push_back(e); }
            void drop(Ear* e) { ears.erase(std::find(ears.begin(), ears.end(), e)); }
            std::vector<Ear*> ears;
        };
        struct Stays : Ear { static inline int alive; Stays(Bus& a) { a.add(this); } ~Stays() { --alive; } };
        struct Leaves : Ear { Leaves(Bus& a) : bus(a) { a.add(this); } ~Leaves() { bus.drop(this); } Bus& bus; };
        struct ByDefault : Ear { ByDefault(Bus& a) : bus(a) {} Bus& bus; int id = (bus.add(this), 1); };
        struct Scope { static inline Scope* top; Scope() : up(top) { top = this; } ~Scope() { top = up; } Scope* up; };
        struct Child {
            Child(Child* a) : parent(a) { a->all.push_back(this); }
            ~Child() { for (auto* each : all) delete each; parent->all.pop_back(); }
            Child* parent;
            std::vector<Child*> all;
        };
        template <class T> struct Box { void put(const T& a) { p = &a; } void get(T* a) { *a = *p; } const T* p; };
        using Boxed = Box<Ear>;
    """)


def test_a_constructor_that_registers_its_object_unless_that_is_a_guard(registering):
    found = [shown(named(registering, name, name)) for name in ("Stays", "Leaves", "Scope", "Child", "ByDefault")]
    assert found == ["this>a", "a>this", "", "this>a a>this", "this>a a>this"]


def test_the_members_of_a_template_are_instantiated_to_be_read(registering):
    put, get = (named(registering, "Box<Ear>", name) for name in ("put", "get"))
    assert (shown(put), put.flows[0].offsets, shown(get)) == ("a>this", (0,), "")


def test_a_class_may_declare_itself_a_view(read):
    model = read("struct [[gsl::Pointer(int)]] View { ~View(); int* p; }; struct Other { ~Other(); int* p; };")
    assert [model.records[name].traits.declared_view for name in ("View", "Other")] == [True, False]
