#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "item.hpp"

namespace python_style {

inline Item* raw(const std::shared_ptr<Item>& item) { return item.get(); }

struct Job : std::enable_shared_from_this<Job> { Item item; };
inline std::shared_ptr<Job> running;
inline void start(std::shared_ptr<Job> job) { running = job; }
inline void finish(std::unique_ptr<Job>) {}

struct Pool {
    struct GiveBack {
        int* returned;
        void operator()(Item* item) const { ++*returned, delete item; }
    };
    struct Count {
        explicit Count(int by) : by(by) {}
        void operator()(Item* item) const { counted += by, delete item; }
        int by;
    };
    using Lease = std::unique_ptr<Item, GiveBack>;
    Lease lease() { return {new Item, GiveBack{&returned}}; }
    std::vector<Lease> lease_many(int count) {
        std::vector<Lease> all;
        while (count--) all.push_back(lease());
        return all;
    }
    std::unique_ptr<Item, std::function<void(Item*)>> lend() { return {new Item, GiveBack{&returned}}; }
    std::unique_ptr<Item, Count> weigh(int by) { return {new Item, Count(by)}; }
    void end(Lease) {}
    void end_weighed(std::unique_ptr<Item, Count>) {}
    static inline int counted = 0;
    int returned = 0;
    Item own;
};

inline std::unique_ptr<std::string> shout(std::unique_ptr<std::string> text) {
    return text ? std::make_unique<std::string>(*text + "!") : nullptr;
}
inline std::shared_ptr<const std::vector<int>> repeat(const std::unique_ptr<int>& value) {
    return std::make_shared<const std::vector<int>>(2, *value);
}

}  // namespace python_style
