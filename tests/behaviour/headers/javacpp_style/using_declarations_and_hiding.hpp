// Inherited constructors, overloads imported or hidden, and access raised by using-declarations.
#pragma once
#include <string>
namespace javacpp_style::using_declarations_and_hiding {
class Meter {
public:
    explicit Meter(int start, int step = 1) : value_(start), step_(step) {}
    explicit Meter(const std::string& text) : value_(int(text.size())), step_(1) {}
    Meter(const Meter&) = default;
    int next() { return value_ += step_; }
    std::string show(int) const { return "meter-int"; }
    std::string show(const std::string&) const { return "meter-text"; }
protected:
    int stride() const { return step_; }
private:
    int value_, step_;
};
struct Importing : Meter {
    using Meter::Meter;
    using Meter::show;
    using Meter::stride;
    std::string show(int, int) const { return "importing-pair"; }
};
struct Hiding : Meter {
    Hiding() : Meter(0) {}
    std::string show(double) const { return "hiding-double"; }
};
struct Sealed : private Meter {
    Sealed() : Meter(40, 2) {}
    using Meter::next;
};
}
