// NUL bytes, invalid UTF-8, null pointers, and results that point into a temporary argument.
#pragma once
#include <string>
#include <string_view>
namespace javacpp_style::string_bytes_and_views {
inline std::string echo(const std::string& s) { return s; }
inline int byte_count(const std::string& s) { return int(s.size()); }
inline std::string binary() { return std::string("a\0\xff" "z", 4); }
inline std::string glue(std::string_view a, std::string_view b) { return std::string(a) + "|" + std::string(b); }
inline std::string_view head(std::string_view s, int n) { return s.substr(0, n); }
inline const std::string& longer(const std::string& a, const std::string& b) { return a.size() >= b.size() ? a : b; }
inline const char* chars_of(const std::string& s) { return s.c_str(); }
inline const char* maybe(bool present) { return present ? "" : nullptr; }
inline bool is_null(const char* s) { return s == nullptr; }
struct Note { std::string text; };
}
