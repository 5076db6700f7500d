// Variables that each translation unit has its own of.
#pragma once
#include <string>

namespace private_state {
static int count = 0;
static std::string quote = "'";
static std::string journal;
template <class T> T counted() { return T(++count); }
template <class T> struct Pool { static inline int count = 0; int add() { return ++count; } };
template <class T> struct Meter { int tick() { return ++count; } };
inline std::string quoted(const std::string& text) { return quote + text + quote; }
template <class T> std::string shown(T value) { return quoted(std::to_string(value)); }
inline void note(const std::string& text) { journal += text; }
template <class T> T noted() { return T(journal.size()); }
}
