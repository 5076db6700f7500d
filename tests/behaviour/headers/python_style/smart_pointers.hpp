#pragma once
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

inline std::unique_ptr<std::string> shout(std::unique_ptr<std::string> text) {
    return text ? std::make_unique<std::string>(*text + "!") : nullptr;
}
inline std::shared_ptr<const std::vector<int>> repeat(const std::unique_ptr<int>& value) {
    return std::make_shared<const std::vector<int>>(2, *value);
}

}  // namespace python_style
