"""Which calls may wait for another thread or call back. Each name says what the answer must be."""

HEADER = """
    #include <algorithm>
    #include <atomic>
    #include <cassert>
    #include <cmath>
    #include <cstring>
    #include <functional>
    #include <iostream>
    #include <map>
    #include <memory>
    #include <mutex>
    #include <stdexcept>
    #include <thread>
    #include <vector>
    int blocks_out_of_line();
    [[noreturn]] void blocks_and_fails(int);
    struct BlocksJoining { std::thread thread; ~BlocksJoining() { thread.join(); } };
    struct BlocksByField { std::vector<BlocksJoining> all; };
    struct BlocksByPointer { std::unique_ptr<BlocksJoining> one; };
    struct BlocksVirtually { virtual ~BlocksVirtually() = default; virtual int blocks_virtual() { return 1; } };
    struct QuickCounted { static inline int count; ~QuickCounted() { --count; } };
    struct QuickOwner { std::string text; std::map<int, std::unique_ptr<QuickCounted>> parts; std::mutex mutex; };
    struct QuickKey { bool operator<(const QuickKey&) const; };
    template <class T> struct QuickSlot {
        T* items;
        ~QuickSlot() { delete[] items; }
        T quick_get(int i) const { return this->quick_data()[i]; }
        T* quick_data() const { return items; }
        int blocks_inside() { return blocks_out_of_line(); }
    };
    using Slot = QuickSlot<int>;

    inline int quick_arithmetic(int a) { return a * 2 + __builtin_popcount(a); }
    inline double quick_libc(const char* s) { return std::sqrt(std::strlen(s)) + quick_arithmetic(std::max(1, 2)); }
    inline void quick_failing(int a) {
        assert(a);
        if (a < 0) throw std::runtime_error("negative");
        if (a > 9) blocks_and_fails(blocks_out_of_line());
    }
    inline int quick_containers(std::vector<int>& v, std::map<std::string, int>& m) {
        for (int& x : v) m[std::to_string(x) + "!"] = x;
        v.push_back(1);
        return int(v.size());
    }
    inline void quick_allocation() { delete new QuickCounted; }
    inline int quick_atomic(std::atomic<int>& a) { return ++a; }
    inline bool quick_looking(std::vector<BlocksJoining>& v) { return v.empty(); }

    inline int blocks_transitively() { return blocks_out_of_line(); }
    inline int blocks_by_default(int a = blocks_out_of_line()) { return a; }
    inline int blocks_dispatching(BlocksVirtually& v) { return v.blocks_virtual(); }
    struct QuickFunctor final { int operator()() { return 1; } };
    struct QuickOpen {
        virtual int operator()() { return 1; }
        virtual int* begin() { return nullptr; }
        virtual int* end() { return nullptr; }
    };
    inline int quick_by_operator(QuickFunctor& f, QuickOpen& open) { return f() + open.QuickOpen::operator()(); }
    inline int blocks_by_operator(QuickOpen& open) { return open(); }
    inline void blocks_by_range(QuickOpen& open) { for (int& each : open) each = 0; }
    inline int blocks_indirectly(int (*f)()) { return f(); }
    inline int blocks_calling_back(const std::function<int()>& f) { return f(); }
    inline void blocks_locking(std::mutex& m) { std::lock_guard<std::mutex> hold(m); }
    inline void blocks_printing() { std::cout << 1; }
    inline void blocks_sleeping() { std::this_thread::sleep_for(std::chrono::seconds(1)); }
    inline void blocks_spinning(std::atomic<int>& a) { while (quick_atomic(a)) {} }
    inline void blocks_polling(volatile bool& done) { while (!done) {} }
    inline void blocks_local() { BlocksJoining local; }
    inline void blocks_temporary() { BlocksByField(); }
    inline void blocks_deleting(BlocksJoining* p) { delete p; }
    inline void blocks_clearing(std::vector<BlocksJoining>& v) { v.clear(); }
    inline void blocks_resetting(std::shared_ptr<int>& p) { p.reset(); }
    inline void blocks_sorting(std::vector<int>& v, bool (*less)(int, int)) { std::sort(v.begin(), v.end(), less); }
    inline int blocks_comparing(std::map<QuickKey, int>& m) { return m[QuickKey()]; }
"""


def test_functions(read):
    model = read(HEADER)
    functions = [*model.functions, *(function for record in model.records.values() for function in record.functions)]
    judged = {f.name: f.may_block for f in functions if f.name.startswith(("quick_", "blocks_"))}
    assert len(judged) == 33
    assert judged == {name: name.startswith("blocks_") for name in judged}


def test_destructors(read):
    judged = {record.name: record.traits.destructor_may_block for record in read(HEADER).records.values()}
    assert len(judged) == 10
    assert judged == {name: name.startswith("Blocks") for name in judged}


CALLERS = """
    #include <functional>
    #include <mutex>
    #include <vector>
    using F = std::function<int(int)>;
    using P = int (*)(int);
    int elsewhere(int);
    inline int only_once(int a, const F& f) { return f(a) + 1; }
    inline int only_copied(int a, F f) { return f ? f(a) : 0; }
    inline int only_pointer(int a, P p) { if (!p) return 0; return p(p(a)); }
    inline int only_counted(int n, P p) { int s = 0; for (int i = 0; i < n; ++i) s += p(i); return s; }
    inline void only_each(const std::vector<int>& v, const F& f) { for (int x : v) { int y = x + 1; f(y); } }

    inline int more_elsewhere(int a, P p) { return p(elsewhere(a)); }
    inline int more_locking(std::mutex& m, P p) { std::lock_guard<std::mutex> hold(m); return p(1); }
    inline int more_replaced(int a, P p) { if (a) p = elsewhere; return p(a); }
    inline int more_other(F* other, const F& f) { return (*other)(f(1)); }
    inline void more_polling(int a, P p) { while (!p(a)) {} }
    inline void more_progress(int n, P p) { for (int i = 0; i < n; ++i) if (i % 1000000 == 0) p(i); }
    inline void more_briefly(int n, P p) { for (int i = 0; i < n; ++i) i % 1000000 || p(i); }
    inline void more_inner(int n, P p) { for (int i = 0; i < n; ++i) { p(i); for (int j = 0; j < n; ++j) {} } }
    struct Base { virtual int more_virtual(int a, P p) { return p(a); } };
"""


def test_functions_that_block_only_in_a_callable(read):
    model = read(CALLERS)
    functions = [*model.functions, *(function for record in model.records.values() for function in record.functions)]
    judged = {f.name: f.blocks_only_in for f in functions if f.name.startswith(("only_", "more_"))}
    assert len(judged) == 14
    assert judged == {name: (1,) if name.startswith("only_") else () for name in judged}
