#pragma once

namespace checked {

struct Part { int size; };
struct Other {};
enum Mode { fast, slow };

struct Machine {
    Machine(int size);
    int run(int times);
    int run(double seconds);
    Part& part();
    Part copy() const;
    Part* find(const Part& like, Part* near, const int* data, int count);
    void fill(Part& part);
    int log(const char* format, ...);
    int speed;
};

template <class T> struct Box { T value; };
template <class T> T twice(T value);
int print(const char* format, ...);
int start(int delay);
int stop(int delay);

namespace inner { int deep(); }

}  // namespace checked
