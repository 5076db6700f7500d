// C++ members named like JavaCPP's Pointer members win, without upsetting the wrapper's own state.
#pragma once
#include <string>
namespace javacpp_style::pointer_member_name_clashes {
struct Tank {
    static inline int alive = 0;
    Tank() { ++alive; }
    Tank(const Tank&) = delete;
    ~Tank() { --alive; }
    int position = 3;
    std::string address = "north yard";
    int level = 0;
    bool sealed = false;
    int capacity() const { return 500; }
    int limit(int margin) const { return 500 - margin; }
    int put(int amount) { return level += amount; }
    void fill(int percent) { level = 5 * percent; }
    void zero() { level = 0; }
    int close() { sealed = true; return level; }
};
struct SmallTank : Tank {};
struct Bucket { int level = 1; };
inline int position_of(const Tank& t) { return t.position; }
}
