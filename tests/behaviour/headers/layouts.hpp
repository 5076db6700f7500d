// Containers whose memory the shim reads, and which libstdc++ and libc++ lay out differently.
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

}  // namespace layouts
