"""Which functions compute for long on their own. Each name starts with the size of argument from which they do."""

HEADER = """
    #include <algorithm>
    #include <array>
    #include <cmath>
    #include <stdexcept>
    #include <string>
    #include <vector>
    inline long total = 0;
    inline constexpr int kPrimes[] = {2, 3, 5};
    inline long* const kTotal = &total;
    struct Cache { mutable int hits = 0; };
    inline const Cache kCache;
    struct Counted { static inline int alive; ~Counted() { --alive; } };
    #define CHECK(x) do { if (!(x)) throw std::runtime_error("no"); } while (0)

    inline double n20000_harmonic(long n) { double s = 0; for (long i = 1; i <= n; ++i) s += 1.0 / i; return s; }
    inline long n20000_down(long n) { CHECK(n); long s = 0; while (n--) s ^= s + n; return s; }
    inline double n20000_calling(int n) { return n20000_harmonic(n + 1); }
    inline int n20000_range(const std::vector<int>& v) { int s = 0; for (int x : v) s += x; return s; }
    inline int n20000_iterating(std::vector<int> v) { for (auto i = v.begin(); i != v.end(); ++i) *i = 0; return 0; }
    inline int n20000_text(const std::string& t) { int s = 0; for (size_t i = 0; i < t.size(); i++) s++; return s; }
    inline int n141_nested(int n) {
        int s = 0;
        for (int i = 0; i < n; ++i) for (int j = 0; j < i; ++j) s += j;
        return s;
    }
    inline double n141_squared(int n) { const int all = n * n; return n20000_harmonic(all); }
    inline int n6667_constants(int n) { int s = 0; while (n--) for (int p : kPrimes) s += p; return s; }
    template <class T> struct Series { static T n20000_template(int n) { T s{}; while (n--) s += n; return s; } };
    using Real = Series<double>;

    inline double n0_fixed() { return n20000_harmonic(1000000); }
    inline int n0_collatz(long n) { int s = 0; while (n != 1) { n = n % 2 ? 3 * n + 1 : n / 2; ++s; } return s; }
    inline long n0_factor(long n) { long p = 2; while (n > 1) { if (n % p) ++p; else n /= p; } return p; }
    inline long n0_subsets(int n) { long s = 0; for (long i = 0; i < 1L << n; ++i) s += i; return s; }
    inline double n0_stepping(double step) { double s = 0; for (double x = 0; x < 1; x += step) s += x; return s; }
    inline int n0_elements(std::vector<int> v) { int s = 0; for (int n : v) for (int i = 0; i < n; ++i) ++s; return s; }
    inline int n0_forever(int n) { for (;;) if (++n % 1000003 == 0) return n; }
    inline int n0_jumping(int n) { again: if (++n % 1000003) goto again; return n; }

    inline int no_loop(int a) { CHECK(a); if (a > 1) goto end; ++a; end: return a; }
    inline int no_tiny(int a) { for (int i = 0; i < 8; ++i) a += i; return a; }
    inline int no_digits(long n) { int s = 0; do { ++s; n /= 10; } while (n); return s; }
    inline int no_bits(unsigned n) { int s = 0; for (; n; n &= n - 1) ++s; return s; }
    inline int no_euclid(int a, int b) { while (b) { int t = b; b = a % b; a = t; } return a; }
    inline double no_short_call() { return n20000_harmonic(10); }
    inline void no_global(long n) { while (n--) total += n; }
    inline void no_global_in_callee(long n) { no_global(n); }
    inline long no_static(long n) { static long seen; while (n--) ++seen; return seen; }
    inline void no_constant_pointer(long n) { while (n--) ++*kTotal; }
    inline void no_mutable(long n) { while (n--) ++kCache.hits; }
    inline void no_destructor(long n) { while (n--) Counted local; }
    inline void no_throwing(long n) { while (n--) if (n == 7) throw total++; }
    inline void no_address(unsigned long at, long n) { while (n--) ++*(long*)at; }
    inline void no_pointer(long* cells, long n) { while (n--) cells[n] = 0; }

    struct Grid {
        std::vector<int> cells;
        int no_member(long n) const { int s = 0; while (n--) s += cells[0]; return s; }
        int no_member_loop() const { int s = 0; for (int x : cells) s += x; return s; }
        int no_other_method(long n) const { return no_member(n); }
        double n20000_unused_receiver(long n) const { return n20000_harmonic(n); }
    };
    struct n20000_Sieve {
        std::vector<int> cells;
        explicit n20000_Sieve(int n) : cells(n) { for (int& x : cells) x = 1; }
    };
"""


def test_functions(read):
    model = read(HEADER)
    functions = [*model.functions, *(function for record in model.records.values() for function in record.functions)]
    named = [each for each in functions if each.name.startswith("n") and not each.implicit]
    assert len(named) == 38
    assert [each.name for each in named if each.may_block] == []
    expected = {f.name: None if f.name.startswith("no_") else int(f.name[1:].partition("_")[0]) for f in named}
    assert {each.name: each.long_from for each in named} == expected
