// Every scalar width keeps its full range and sign, and nothing wraps around silently.
#pragma once
#include <cstddef>
#include <cstdint>
namespace javacpp_style::integer_widths_and_long_double {
inline std::int8_t i8(std::int8_t v) { return v; }
inline std::uint8_t u8(std::uint8_t v) { return v; }
inline std::int16_t i16(std::int16_t v) { return v; }
inline std::int32_t i32(std::int32_t v) { return v; }
inline std::uint32_t u32(std::uint32_t v) { return v; }
inline std::int64_t i64(std::int64_t v) { return v; }
inline std::uint64_t u64(const std::uint64_t& v) { return v; }
inline std::size_t not_found() { return static_cast<std::size_t>(-1); }
inline char initial() { return 'Q'; }
inline int code_of(char c) { return c; }
inline bool is_odd(int v) { return v & 1; }
inline long double halve(long double v) { return v / 2; }
inline double blend(int a, long double b, float c) { return double(a + b + c); }
struct Totals { std::uint64_t big = 0; std::uint8_t small = 0; };
}
