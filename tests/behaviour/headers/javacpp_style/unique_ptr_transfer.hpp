// Ownership moves into and out of unique_ptr exactly once, and only from an owner.
#pragma once
#include <memory>
#include <utility>
namespace javacpp_style::unique_ptr_transfer {
struct Gem {
    static inline int alive = 0;
    explicit Gem(int c) : carats(c) { ++alive; }
    Gem(const Gem&) = delete;
    ~Gem() { --alive; }
    int carats;
};
inline std::unique_ptr<Gem> mine(int carats) { return carats > 0 ? std::make_unique<Gem>(carats) : nullptr; }
class Vault {
public:
    void deposit(std::unique_ptr<Gem> gem, int fee = 0) { gem_ = std::move(gem); fees_ += fee; }
    std::unique_ptr<Gem> withdraw() { return std::move(gem_); }
    Gem* peek() { return gem_.get(); }
private:
    std::unique_ptr<Gem> gem_;
    int fees_ = 0;
};
}
