// Declarations that cannot be bound, beside some that can.
#pragma once
#include <cstdarg>
#include <mutex>

namespace absences {
inline int sum(int count, ...) { return count; }
inline int wait(int seconds) { return seconds; }
inline int wait(std::mutex&, int) { return 0; }
struct Door {
    Door() = default;
    explicit Door(std::mutex&) {}
    std::mutex& latch();
    int open(int width) { return width; }
    int open(std::va_list) { return 0; }
};
struct Bolt { int latch = 3; };
struct Gate : Door, Bolt {};
}
