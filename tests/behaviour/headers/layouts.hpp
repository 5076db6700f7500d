// Memory that the shim reads or copies by its layout. libstdc++ and libc++ lay the containers out differently.
#pragma once

#include <deque>
#include <variant>

namespace layouts {

struct Ticket { long number; };

class Private {
public:
    explicit Private(long count) { while (count--) tickets_.push_front({count}); }
    Ticket& at(int index) { return tickets_[index]; }
    void serve(int count) { while (count--) tickets_.pop_front(); }
    void dismiss(int count) { while (count--) tickets_.pop_back(); }
    void drop(int index) { tickets_.erase(tickets_.begin() + index); }

private:
    std::deque<Ticket> tickets_;
};

struct Named { const char* name = "desk"; };

class Queue {
public:
    Ticket& at(int index) { return tickets_[index]; }

protected:
    std::deque<Ticket> tickets_{{0}, {1}, {2}};
};

struct Desk : Named, Queue {
    void serve() { tickets_.pop_front(); }
};

struct Public {
    explicit Public(long count) { while (count--) tickets.push_front({count}); last = this; }
    std::deque<Ticket> tickets;
    static inline Public* last;
};

// No argument leads to the container, so only a witness can tell.
inline void trim_last(int count) {
    while (count--) Public::last->tickets.pop_front(), Public::last->tickets.pop_back();
}

struct Flag { bool is_up; };

class Choice {
public:
    Flag& flag() { return *std::get_if<Flag>(&value_); }
    virtual void switch_over() { value_.emplace<char>(1); }

private:
    std::variant<Flag, char> value_{Flag{true}};
};

// Its constructor lets a derived class use the padding after `small`.
struct Padded {
    Padded(long large, char small) : large(large), small(small) {}
    long large;
    char small;
};
struct InPadding : Padded {
    InPadding() : Padded(1, 'a') {}
    char extra = 'x';
};
struct Overlapping {
    Overlapping(long large) : inner(large, 'b') {}
    [[no_unique_address]] Padded inner;
};
struct AfterOverlapping : Overlapping {
    AfterOverlapping() : Overlapping(1) {}
    char extra = 'x';
};

struct Bits { unsigned low : 3, high : 18; };
union Either { char letter; double number; };
struct alignas(256) Aligned {
    long number;
    bool is_aligned() const { return reinterpret_cast<unsigned long>(this) % 256 == 0; }
};
typedef struct { int number; } AlignedByName __attribute__((aligned(16)));
class Lanes {
public:
    bool is_aligned() const { return reinterpret_cast<unsigned long>(&lanes_) % 32 == 0; }

private:
    float lanes_ __attribute__((vector_size(32))) = {};
};

struct Allocating {
    static void* operator new(unsigned long size) { return ++blocks, ::operator new(size); }
    static void operator delete(void* block) { --blocks, ::operator delete(block); }
    static inline int blocks;
    long number;
};
struct OnlyMoved {
    OnlyMoved() = default;
    OnlyMoved(OnlyMoved&&) = default;
    long number;
};

}  // namespace layouts
