// Each body notes whether it runs with the GIL.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace probe {
// Under the name of a harmless C function, so that asking does not change the answer.
int toupper() __asm__("PyGILState_Check") __attribute__((weak));
}  // namespace probe

namespace gil {

inline bool held_at_end = false;
inline std::mutex mutex;

struct Shape {
    virtual ~Shape() { held_at_end = probe::toupper(); }
    virtual bool holds() const { return probe::toupper(); }
    virtual bool counts(int rounds) const {
        for (int i = 0; i < rounds; ++i) {}
        return probe::toupper();
    }
};
struct Heir : Shape {};
struct Quick : Shape {
    bool holds() const override { return probe::toupper() != 0; }
};
struct Locking : Shape {
    ~Locking() override { std::lock_guard<std::mutex> lock(mutex); }
    bool holds() const override {
        std::lock_guard<std::mutex> lock(mutex);
        return probe::toupper();
    }
};
struct Disguised : Locking {
    using Shape::holds;
};

inline Shape* unseen() {
    struct Local : Shape {};
    static Local* local = new Local;
    return local;
}

inline bool ask(const Shape& shape) { return shape.holds() && probe::toupper(); }
inline bool ask_both(const Shape* first, const Shape* second) { return first && first->holds() && second->holds(); }
inline bool ask_another(const Shape* shape) {
    shape = unseen();
    return shape->holds();
}

inline std::unique_ptr<Shape> own_quick() { return std::make_unique<Quick>(); }
inline std::unique_ptr<Shape> own_locking() { return std::make_unique<Locking>(); }
inline std::shared_ptr<Shape> share_quick() { return std::make_shared<Quick>(); }
inline std::shared_ptr<Shape> share_locking() { return std::make_shared<Locking>(); }
inline std::shared_ptr<Shape> share_with_deleter() {
    return {new Quick, [](Shape* shape) { std::lock_guard<std::mutex> lock(mutex); delete shape; }};
}
inline std::shared_ptr<Shape> same(const std::shared_ptr<Shape>& shape) { return shape; }
inline long owners(const std::shared_ptr<Shape>& shape) { return shape.use_count(); }
inline bool given_share(std::shared_ptr<Shape> shape) { return shape && probe::toupper(); }
inline bool drops_share(std::shared_ptr<Shape> shape) { return shape.reset(), probe::toupper(); }

struct Made {
    explicit Made(int) : held(probe::toupper()) {}
    bool held;
};
struct MadeUnderLock {
    explicit MadeUnderLock(int) : held((std::lock_guard<std::mutex>(mutex), probe::toupper())) {}
    bool held;
};
struct MadeByTemplate {
    template <class T> explicit MadeByTemplate(T) : held((std::lock_guard<std::mutex>(mutex), probe::toupper())) {}
    bool held;
};
inline std::unique_ptr<Made> make() { return std::make_unique<Made>(1); }
inline std::shared_ptr<Made> make_shared() { return std::make_shared<Made>(1); }
inline std::unique_ptr<MadeUnderLock> make_under_lock() { return std::make_unique<MadeUnderLock>(1); }
inline std::unique_ptr<MadeByTemplate> make_by_template() { return std::make_unique<MadeByTemplate>(1); }

}  // namespace gil

namespace gil {
struct Key {
    bool operator==(const Key&) const { return true; }
};
struct GuardedKey : Key {
    bool operator==(const GuardedKey&) const { return true; }
};
}  // namespace gil

template <> struct std::hash<gil::Key> {
    std::size_t operator()(const gil::Key&) const { return probe::toupper(); }
};
template <> struct std::hash<gil::GuardedKey> {
    std::size_t operator()(const gil::GuardedKey&) const {
        std::lock_guard<std::mutex> lock(gil::mutex);
        return probe::toupper();
    }
};
