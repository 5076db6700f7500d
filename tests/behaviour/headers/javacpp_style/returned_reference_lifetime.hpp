// References into an object, a member or a returned vector keep their owner alive.
#pragma once
#include <vector>
namespace javacpp_style::returned_reference_lifetime {
struct Wheel { int psi = 32; };
struct Car {
    static inline int alive = 0;
    Car() { ++alive; }
    Car(const Car& o) : spare(o.spare), miles(o.miles) { ++alive; }
    Car& operator=(const Car&) = default;
    ~Car() { --alive; }
    Wheel spare;
    int miles = 0;
    Wheel& wheel() { return spare; }
    Wheel* wheel_pointer() { return &spare; }
    int& odometer() { return miles; }
    Car& drive(int distance) { miles += distance; return *this; }
};
inline Car make_car() { return Car(); }
inline std::vector<Car> fleet(int n) { return std::vector<Car>(n); }
}
