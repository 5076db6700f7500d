// Scalars, enums, text, buffers and the standard library's value types.
#pragma once
#include <array>
#include <chrono>
#include <complex>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>
#define VALUES_ECHO(name, ...) inline __VA_ARGS__ name(const __VA_ARGS__& v) { return v; }
namespace values {
struct Dot { int x = 0; };
enum class I8 : std::int8_t { Low = -128, High = 127 };
enum class U8 : std::uint8_t { Low, High = 255 };
enum class I16 : std::int16_t { Low = -32768, High = 32767 };
enum class U32 : std::uint32_t { Low, High = 0xffffffff };
enum class I64 : std::int64_t { Low = INT64_MIN, High = INT64_MAX };
enum class U64 : std::uint64_t { Low, High = UINT64_MAX };
enum class Yes : bool { Low, High };
enum class Letter : char { Low = 'a', High = 'z' };
enum class Empty : int {};
enum Mask : int { Read = 1, Write = 2, Also = 2 };
VALUES_ECHO(echo_I8, I8) VALUES_ECHO(echo_U8, U8) VALUES_ECHO(echo_I16, I16) VALUES_ECHO(echo_U32, U32)
VALUES_ECHO(echo_I64, I64) VALUES_ECHO(echo_U64, U64) VALUES_ECHO(echo_Yes, Yes) VALUES_ECHO(echo_Letter, Letter)
VALUES_ECHO(echo_Empty, Empty) VALUES_ECHO(mask, Mask)
VALUES_ECHO(character, char) VALUES_ECHO(single, float) VALUES_ECHO(wide_char, wchar_t) VALUES_ECHO(char32, char32_t)
VALUES_ECHO(vector, std::vector<int>) VALUES_ECHO(floats, std::vector<float>) VALUES_ECHO(array, std::array<int, 3>)
VALUES_ECHO(deque, std::deque<std::string>) VALUES_ECHO(list, std::list<double>) VALUES_ECHO(set, std::set<int>)
VALUES_ECHO(unordered_set, std::unordered_set<std::string>) VALUES_ECHO(map, std::map<std::pair<int, int>, std::string>)
VALUES_ECHO(unordered_map, std::unordered_map<std::string, std::vector<int>>) VALUES_ECHO(pair, std::pair<int, std::string>)
VALUES_ECHO(tuple, std::tuple<int, double, std::string>) VALUES_ECHO(no_tuple, std::tuple<>)
VALUES_ECHO(variant, std::variant<std::monostate, double, int, bool, std::string, std::vector<int>>)
VALUES_ECHO(optional, std::optional<std::string>) VALUES_ECHO(dots, std::vector<Dot>) VALUES_ECHO(enums, std::vector<U8>)
VALUES_ECHO(chars, std::vector<char>) VALUES_ECHO(multiset, std::multiset<int>) VALUES_ECHO(multimap, std::multimap<int, int>)
VALUES_ECHO(wstring, std::wstring) VALUES_ECHO(u16string, std::u16string) VALUES_ECHO(u32string, std::u32string)
VALUES_ECHO(u8string, std::u8string) VALUES_ECHO(string_view, std::string_view) VALUES_ECHO(wstring_view, std::wstring_view)
VALUES_ECHO(complex, std::complex<double>) VALUES_ECHO(complex_float, std::complex<float>)
VALUES_ECHO(path, std::filesystem::path) VALUES_ECHO(millis, std::chrono::milliseconds)
VALUES_ECHO(seconds, std::chrono::duration<double>) VALUES_ECHO(views, std::vector<std::string_view>)
inline const wchar_t* wide_chars(const wchar_t* s) { return s; }
inline int c_length(const char* s) { return int(std::string(s).size()); }
inline double total(std::span<const double> s) { double t = 0; for (double v : s) t += v; return t; }
inline void negate(std::span<int> s) { for (int& v : s) v = -v; }
inline int byte_count(std::span<const std::byte> s) { return int(s.size()); }
inline void scale(double* p, int n) { while (n--) p[n] *= 2; }
inline int first(const std::int32_t* p) { return *p; }
inline int third(const int (&a)[3]) { return a[2]; }
inline std::uintptr_t address(const void* p) { return reinterpret_cast<std::uintptr_t>(p); }
inline void wipe(void* p) { *static_cast<char*>(p) = 0; }
inline void outs(int& i, double* d, bool& b, std::string& s, Mask& m) { ++i; *d = 0.5; b = true; s += "!"; m = Write; }
inline void out_dot(Dot** p) { static Dot d{5}; *p = &d; }
inline void out_text(const char** p) { *p = "text"; }
inline void append(std::vector<int>& v) { v.push_back(9); }
struct Cell { int i = 5; long long l = 6; int& ref() { return i; } long long* pointer() { return &l; } };
struct Bag {
    std::vector<int> vector{1, 2};
    std::deque<int> deque{1, 2};
    std::list<int> list{1, 2};
    std::array<int, 2> array{1, 2};
    std::vector<bool> bits{true, false};
    std::vector<Dot> dots{{1}};
    std::vector<std::vector<int>> nested{{1}, {2}};
    std::map<std::string, int> map{{"a", 1}};
    std::unordered_map<std::string, int> unordered_map{{"a", 1}};
    std::set<int> set{1};
    std::unordered_set<int> unordered_set{1};
    std::optional<Dot> maybe;
    std::pair<int, std::string> pair{1, "a"};
    std::variant<int, std::string> either = 1;
    std::vector<int>& numbers() { return vector; }
    const Bag& frozen() const { return *this; }
};
constexpr Dot origin{3};
constexpr U8 top = U8::High;
constexpr std::string_view motto = "motto";
inline const std::string greeting = "hello";
constexpr int primes[] = {2, 3, 5};
constexpr char banner[] = "banner";
}
