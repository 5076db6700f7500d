#pragma once
#include <memory>
#include <stdexcept>
#include <string>

namespace zoo {

struct Tagged {
    int tag() const { return 4; }
};

struct Animal : Tagged {
    virtual ~Animal() = default;
    virtual int legs() const { return 4; }
    int age = 1;
};

struct Plant {
    virtual ~Plant() = default;
    virtual int leaves() const { return 3; }
};

struct Licence {
    static Licence issue() { return {}; }
    int number = 42;
};

class Weight {
public:
    template <class T> Weight(T grams) : grams_(int(grams)) {}
    int grams() const { return grams_; }

private:
    int grams_;
};

struct Cage {
    Cage(int width, int depth) : area(width * depth) {}
    int area;
};

class CageHolder {
public:
    template <class... A> explicit CageHolder(A... arguments) : cage_(std::make_shared<Cage>(arguments...)) {}
    Cage* operator->() const { return cage_.get(); }

private:
    std::shared_ptr<Cage> cage_;
};

class Pens {
public:
    const int* first() const { return counts_; }
    const int* last() const { return counts_ + 3; }
    int size() const { return 3; }
    int& at(int number) { return counts_[(number - 1) % 3]; }

private:
    int counts_[3] = {5, 6, 7};
};

struct Escaped : std::runtime_error {
    Escaped() : std::runtime_error("escaped, with a long backtrace") {}
    std::string brief() const { return "escaped"; }
};

struct Closed { int until; };

inline int legs_of(const Animal& animal) { return animal.legs(); }
inline int leaves_of(const Plant& plant) { return plant.leaves(); }
inline int weigh(const Weight& weight) { return weight.grams(); }
inline void escape() { throw Escaped(); }
inline void enter() { throw Closed{9}; }

inline int unwound = 0;
inline int ask(unsigned long address) { return reinterpret_cast<int (*)()>(address)(); }
inline int ask_locked(unsigned long address) { return ask(address); }
inline double sum_to(int last) { double sum = 0; for (int i = 1; i <= last; ++i) sum += 1.0 / i; return sum; }
inline void fill(double* cells, int count) { for (int i = 0; i < count; ++i) cells[i] = sum_to(i); }
inline void ask_fully(int (*question)()) { unwound = 1; question(); unwound = 0; }

}  // namespace zoo
