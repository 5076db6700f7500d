// Callbacks and overrides run on C++ threads while a call or a destructor waits for them.
#pragma once
#include <atomic>
#include <functional>
#include <thread>
#include <utility>
#include <vector>
namespace javacpp_style::callback_from_thread {
inline int fan_out(int workers, const std::function<int(int)>& job) {
    std::atomic<int> sum{0};
    std::vector<std::thread> pool;
    for (int i = 0; i < workers; ++i) pool.emplace_back([&sum, job, i] { sum += job(i); });
    for (auto& t : pool) t.join();
    return sum;
}
struct Task { virtual ~Task() = default; virtual int work() { return -1; } };
inline int run_elsewhere(Task& task) {
    int out = 0;
    std::thread([&] { out = task.work(); }).join();
    return out;
}
class Background {
public:
    explicit Background(std::function<void(int)> done) : thread_(std::move(done), 42) {}
    ~Background() { thread_.join(); }
private:
    std::thread thread_;
};
}
