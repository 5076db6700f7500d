#pragma once
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace idioms {

// ---- Null wrappers ----

struct Context {
    static inline int alive = 0;
    int n;
    Context* next = nullptr;
    explicit Context(int n = 7, int more = 0) : n(n + more) { ++alive; }
    Context(const Context& other) : n(other.n) { ++alive; }
    virtual ~Context() { --alive; }
    static void make(Context** out) { *out = new Context(8); }
};
struct Padding { virtual ~Padding() = default; long pad = 0; };
struct Special : Padding, Context { Special() : Context(42) {} };
struct Nullable { bool built; Nullable(std::nullptr_t) : built(true) {} };
struct Named { Named(const char* name) : is_null(!name) {} bool is_null; };
struct Abstract { virtual ~Abstract() = default; virtual int value() = 0; };
struct Generic { template <class T, class = typename T::value_type> explicit Generic(const T&) {} };
struct Handle;

inline int count() { return Context::alive; }
inline int create(Context** out) { *out = new Context; return 0; }
inline void create_ref(Context*& out, int n) { out = new Context(n); }
inline void create_owned(Context** out, int n) { *out = new Context(n); }
inline void create_special(Context** out) { *out = new Special; }
inline void create_keeping(Context* other, Context** out) { *out = new Context; (*out)->next = other; }
inline void create_shared(std::shared_ptr<Context>& out) { out = std::make_shared<Special>(); }
inline void create_unique(std::unique_ptr<Context>& out) { out = std::make_unique<Context>(); }
inline void destroy(Context* context) { delete context; }
inline void destroy_and_clear(Context** context) { delete *context; *context = nullptr; }
inline void renew(Context** context) { int n = (*context)->n; delete *context; *context = new Context(n + 1); }
inline void clear(Context** out) { *out = nullptr; }
inline int peek(Context** context) { return *context ? (*context)->n : -1; }
inline void advance(Context** at) { *at = (*at)->next; }
inline Context* pop(Context** head) { Context* first = *head; *head = first->next; return first; }
inline void fail(Context** out) { *out = nullptr; throw std::runtime_error("no"); }
inline void same(Context* given, Context** out) { *out = given; }
inline void several(Context** out, int count) { for (int i = 0; i < count; ++i) out[i] = nullptr; }
inline int which(Context*) { return 1; }
inline int which(Context**) { return 2; }
inline int overloaded(Context** out, int n) { *out = new Context(n); return 1; }
inline int overloaded(Handle**, int) { return 2; }
inline void open_handle(Handle** out) { *out = reinterpret_cast<Handle*>(new int(5)); }
inline int read_handle(Handle* handle) { return *reinterpret_cast<int*>(handle); }
inline void close_handle(Handle* handle) { delete reinterpret_cast<int*>(handle); }
inline void allocate(void** out, std::size_t size) { *out = std::calloc(1, size); }
inline void numbers(int** out) { static int values[] = {3, 4}; *out = values; }
inline void after_comma(const char* text, const char** rest) { *rest = std::strchr(text, ',') + 1; }
inline void after_colon(const std::string& text, const char** rest) { *rest = text.c_str() + text.find(':') + 1; }
inline int next_char(const char** cursor) { return *(*cursor)++; }
inline void message(char** out) { *out = strdup("owned text"); }

struct Opener { explicit Opener(Context** out) { *out = new Context(12); } };

struct Holder {
    Context inner{11};
    void get(Context** out) { *out = &inner; }
    void view(const Context** out) const { *out = &inner; }
};

struct Rows {
    Context** slot = nullptr;
    bool next(Context** out);
};

// ---- Typed pointers ----

inline std::size_t length(const std::string& s) { return s.size(); }
inline std::string echo(std::string s) { return s; }
inline std::string echo_view(std::string_view s) { return std::string(s); }
inline std::u16string echo16(const std::u16string& s) { return s; }
inline std::u32string echo32(std::u32string_view s) { return std::u32string(s); }
inline std::wstring echo_wide(const std::wstring& s) { return s; }
inline std::wstring echo_wide_chars(const wchar_t* s) { return s; }
inline int maybe(std::optional<std::string> s) { return s ? int(s->size()) : -1; }
inline void set_text(std::string& s, const std::string& to) { s = to; }
inline void exclaim(std::u16string* s) { *s += u"!"; }
struct Viewer {
    std::string_view text;
    explicit Viewer(std::string_view text) : text(text) {}
};
struct Record { std::string name; std::vector<int> values; };

inline int last(std::vector<int> v) { return v.back(); }
#define TOTAL(name, T) inline double name(const std::vector<T>& v) { return double(std::accumulate(v.begin(), v.end(), 0.0L)); }
TOTAL(total_bool, bool)
TOTAL(total_char, char)
TOTAL(total_i8, std::int8_t)
TOTAL(total_u8, std::uint8_t)
TOTAL(total_i16, short)
TOTAL(total_u16, unsigned short)
TOTAL(total_i32, int)
TOTAL(total_u32, unsigned)
TOTAL(total_i64, long long)
TOTAL(total_size, std::size_t)
TOTAL(total_float, float)
TOTAL(total_double, double)
TOTAL(total_long_double, long double)
inline float first_of(std::span<const float> values) { return values[0]; }
inline void twice(std::span<int> values) { for (int& each : values) each *= 2; }
inline int third(const std::array<int, 3>& values) { return values[2]; }
inline std::size_t distinct(const std::set<int>& values) { return values.size(); }
inline void resize(std::vector<int>& v, int size) { v.resize(size, -9); }
inline void halve(std::vector<double>* v) { for (double& each : *v) each /= 2; }
inline void append_char(std::vector<char>& v) { v.push_back('\xe9'); }
inline const int* constants() { static const int values[] = {1, 2}; return values; }
inline int& counter() { static int value = 3; return value; }

inline std::string kind(const std::string&) { return "string"; }
inline std::string kind(const std::wstring&) { return "wide"; }
inline std::string kind(const std::vector<int>&) { return "ints"; }
inline std::string kind(const std::vector<double>&) { return "doubles"; }
inline std::string kind(const std::vector<signed char>&) { return "bytes"; }
inline std::string released(const std::string&) { return "string"; }
inline std::string released(const std::vector<int>&) { return "vector"; }
inline std::string released(const void*) { return "address"; }

}  // namespace idioms
