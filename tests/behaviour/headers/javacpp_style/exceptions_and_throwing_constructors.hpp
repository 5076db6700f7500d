// Standard, derived and non-standard throws, and a constructor that fails halfway.
#pragma once
#include <new>
#include <stdexcept>
#include <string>
namespace javacpp_style::exceptions_and_throwing_constructors {
struct BadKey : std::out_of_range { BadKey() : std::out_of_range("no such key") {} };
struct Alien { int code; };
inline std::string fail(int how) {
    switch (how) {
    case 1: throw std::invalid_argument("bad 100%s input");
    case 2: throw BadKey();
    case 3: throw std::bad_alloc();
    case 4: throw std::logic_error("broken \xff byte");
    case 5: throw 42;
    case 6: throw "plain text";
    case 7: throw Alien{3};
    }
    return "fine";
}
struct Account {
    static inline int destroyed = 0;
    explicit Account(int opening) : balance(opening) {
        if (opening < 0) throw std::invalid_argument("negative opening");
    }
    ~Account() { ++destroyed; }
    int balance;
};
}
