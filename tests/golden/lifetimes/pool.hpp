#pragma once
#include <functional>
#include <memory>

namespace pool {

inline int made = 0, destroyed = 0, recycled = 0;

struct Item {
    explicit Item(int value) : value(value) { ++made; }
    Item(const Item&) = delete;
    ~Item() { ++destroyed; }
    int value;
};

struct Immortal {
    Immortal() { ++made; }
    ~Immortal() { ++destroyed; }
};

struct Shared {
    Shared() { ++made; }
    ~Shared() { ++destroyed; }
};

class Bag {
public:
    Bag() : own_(new Item(1)) {}
    void adopt(Item* item) { own_.reset(item); }
    void watch(const Item& item) { watched_ = &item; }
    int peek(Item* item) { return item->value; }
    void watch_like(const Bag* other) { watched_ = other->watched_; }
    void recycle() { own_->value = 0; }
    int watched() const { return watched_->value; }
    const char* kind() const { return "bag"; }
    Item* global() const { static Item only(9); return &only; }
    void visit(const std::function<void(Item&)>& visitor) { visitor(*own_); }
    void lend(const std::function<void(Item&)>& visitor) { visitor(*own_); }

    Item* note = nullptr;

private:
    std::unique_ptr<Item> own_;
    const Item* watched_ = nullptr;
};

// Its destructor hides that it only points at an item.
class Lease {
public:
    ~Lease() {}
    int value() const { return item_->value; }

private:
    explicit Lease(const Item& item) : item_(&item) {}
    friend Lease lease(const Item&);
    const Item* item_;
};

inline Lease lease(const Item& item) { return Lease(item); }
inline Item* create(int value) { return new Item(value); }
inline Item* acquire(int value) { return new Item(value); }
inline void recycle(Item* item) { ++recycled; delete item; }
inline bool open(int value, Item** item) { *item = new Item(value); return true; }
inline std::unique_ptr<Bag> watching(const Item& item) { auto bag = std::make_unique<Bag>(); bag->watch(item); return bag; }
inline int sink(std::unique_ptr<Item> item) { return item->value; }
inline std::shared_ptr<Shared>& slot() { static std::shared_ptr<Shared> held; return held; }
inline void hold(std::shared_ptr<Shared> shared) { slot() = shared; }

}  // namespace pool
