#pragma once
#include <memory>
#include <string>
#include <vector>

#define TARGETS_LIMIT 5

namespace targets {

enum class Side { left, right };
struct Cents { int value; };
using Money = Cents;

struct Dial {
    virtual ~Dial() = default;
    virtual int turn(int by = 1) const { return by; }
    int debug_state() const { return 0; }
    int m_level = 1;
    int serial = 2;
    Cents price{250};
};

struct Strict {
    int scaled(int by = 2) const { return by; }
};

struct Grid {
    int& cell(int row, int column) { return cells[row][column]; }
    int cells[2][2] = {};
};

struct Hidden {};
struct Node { int value = 3; };

inline int counter = 0;
inline int turn_of(const Dial& dial) { return dial.turn(); }
inline int uses(Hidden) { return 0; }
inline bool name_of(int n, std::string& name) { name = n == 1 ? "one" : ""; return n == 1; }
inline void fill(std::vector<int>* numbers) { *numbers = {1, 2}; }
inline void pick(Side* side, int which = 1) { *side = Side(which); }
inline int between(int from, int to) { return to - from; }
inline int positive(int n, int least = counter) { return n - least; }
inline char* text() { return new char[3]{'h', 'i', 0}; }
inline int bytes(const void*, int size) { return size; }
inline std::vector<Cents> prices() { return {{100}, {250}}; }
inline void raise(Cents& price) { price.value += 100; }
inline int as_side(int side) { return side; }
inline void* raw_node() { static Node node; return &node; }
inline int value_at(void* node) { return static_cast<Node*>(node)->value; }
template <class T> void zero(T* value) { *value = 0; }

}  // namespace targets
