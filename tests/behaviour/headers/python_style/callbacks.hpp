#pragma once
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "item.hpp"

namespace python_style {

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

using OnText = void (*)(const char* text, int length);
inline void feed(OnText call) { call("a\0bcdef", 3); }
inline void feed_unnamed(std::function<void(const char*, std::size_t)> call) { call("abcdef", 2); }
inline void feed_some(void (*call)(const char* s, std::size_t n)) { call("abcdef", 3); }
inline void feed_count(void (*call)(const char* word, std::size_t count)) { call("hello", 2); }
inline void feed_total(void (*call)(const char* chunk, std::size_t total_bytes)) { call("hi", 500000000); }
inline void feed_key(void (*call)(const char* key, std::size_t)) { call("abcdef", 1); }
inline void feed_message(void (*call)(const char* message, int msg_len)) { call("abcdef", 5); }
inline void feed_line(const std::function<void(const char* file, std::size_t line)>& call) { call("abcdef", 2); }
inline void feed_file(const std::function<void(const char* path, std::size_t size)>& call) { call("abcdef", 2); }
struct Reader {
    virtual ~Reader() = default;
    virtual void chunk(const char* data, std::size_t size) = 0;
    void run() { chunk("abcdef", 4); }
};

}  // namespace python_style
