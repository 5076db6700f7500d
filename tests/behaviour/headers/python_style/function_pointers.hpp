#pragma once
#include <chrono>
#include <random>
#include <thread>
#include <vector>

namespace python_style {

// Its 5,000 bytes are more than the dynamic linker reserves for the thread-locals of all late libraries.
inline unsigned roll(unsigned seed) {
    thread_local std::mt19937 engine;
    engine.seed(seed);
    return engine();
}

// More arguments of each kind than there are registers, and a result that is returned through memory.
using Crowded = std::vector<double> (*)(int, int, int, int, int, int, int, int, int, double, double, double, double,
                                        double, double, double, double, double);
inline std::vector<double> call_crowded(Crowded call) {
    std::vector<double> result;  // On a new thread, the first use of a thread-local allocates.
    std::thread([&] { result = call(1, 2, 3, 4, 5, 6, 7, 8, 9, .5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5); }).join();
    return result;
}

inline int call_pointer(int (*call)(int), int value) { return call(value); }
inline auto napper() { return +[](int time) { return std::this_thread::sleep_for(std::chrono::microseconds(time)), 0; }; }

inline std::vector<int> sum_on_two_threads(int (*first)(int), int (*second)(int), int count) {
    std::vector<int> sums(2);
    std::thread other([&] { for (int i = 0; i < count; ++i) sums[1] += second(i); });
    for (int i = 0; i < count; ++i) sums[0] += first(i);
    other.join();
    return sums;
}

}  // namespace python_style
