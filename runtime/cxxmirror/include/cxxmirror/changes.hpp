// What a change to a container does with the watches of its elements, whatever their type.
#pragma once

#include <memory>

#include "remains.hpp"

namespace cxxmirror {

enum ChangeOptions {
    kTakesAlong = 1,  // an element that is assigned to is removed, and one that is sorted moves
    kBuries = 2,
    kHolds = 4,       // what is assigned to is an optional, a variant or a unique_ptr, whose value is an element too
    kRenews = 8,      // it has the compiler's own assignment, which would reuse the memory of the elements inside it
    kTwoEnded = 16,   // the sequence shifts its shorter side
};

// `count` elements that are `step` apart leave, and `added` take the place of the first.
struct Gap {
    std::size_t start, step, count, added;
};

struct Extent {
    Slot start, size, largest;
};

template <class T> Slot whole_object(const T* object) {
    if constexpr (std::is_polymorphic_v<T>) return Slot(dynamic_cast<const volatile void*>(object));
    return Slot(object);
}

template <class T> auto pointee_extent(const T* object, int) -> decltype(Extent{sizeof(T)}) {
    const Slot start = whole_object(object);
    return {start, object ? Slot(object) + sizeof(T) - start : 0, ~Slot()};
}
inline Extent pointee_extent(const volatile void* object, long) { return {Slot(object), !!object, ~Slot()}; }

// Where the watches of a value are.
template <class T> Extent extent_of(const T& value) { return {Slot(__builtin_addressof(value)), sizeof(T), sizeof(T)}; }
template <class T, class D> auto extent_of(const std::unique_ptr<T, D>& value) -> decltype(pointee_extent(value.get(), 0)) {
    return pointee_extent(value.get(), 0);
}

template <class T> void end_borrowers(const T& object) {
    host.watcher->end_borrowers(whole_object(__builtin_addressof(object)));
}

// Comes before an assignment.
template <class T, class V> T& renewed(T& place, const V& value) {
    const Slot start = Slot(__builtin_addressof(place));
    if constexpr (!std::is_trivially_copyable_v<T>) {
        if (host.watcher->movable && start != Slot(__builtin_addressof(value))) host.watcher->renew(start, sizeof(T));
    }
    return place;
}

// If it is not closed, the change has failed.
class CXXMIRROR_LOCAL Change {
public:
    explicit Change(int options) : options_(options) {}
    Change(const Change&) = delete;
    ~Change() { if (is_open_) abandon(); }

    // Gives back the address of the object that was popped, where its watches now are.
    Slot popped_to(Slot object) { return is_open_ ? settle_popped(object) : object; }

protected:
    // The address of an element, or zero past the end.
    using Locate = Slot (*)(void* sequence, std::size_t index);

    bool has(int option) const { return options_ & option; }
    static bool is_watched() { return host.watcher->movable; }
    static bool is_held(Extent extent) { return is_watched() && extent.size && host.watcher->any(extent.start, extent.size); }
    bool is_idle() const { return !is_watched() && !has(kBuries); }

    // Takes up the watches of elements that may shift. `close` puts them down where `locate_` then finds them.
    void lift(Slot first, std::size_t count, std::size_t index);
    // Takes up the watches of a value that leaves, and says whether it has any. One of the next three must follow.
    // Of an extent that is larger than its `largest`, it ends those that are not of this `occupant`.
    bool take_out(Extent extent, Slot occupant = 0);
    void leave_to(CxxRemains* remains, Slot distance);
    void leave_with_result(Slot start);
    void end_taken();
    // Unlike `is_held`, it is never wrong.
    bool has_held_element(Slot start, Slot bytes, std::size_t size);
    void bury(Node* node);
    void close() { if (is_open_) settle(); }

    void* sequence_;
    Locate locate_;
    std::size_t element_size_;
    Gap gap_;
    bool is_undoable_ = false;  // what has left is still where it was

private:
    void open();
    void put_down(Gap gap) noexcept;
    void move_leaving(Slot distance, int role) noexcept;
    void settle();
    Slot settle_popped(Slot object);
    void abandon() noexcept;
    Slot destroy_buried() noexcept;

    int options_;
    bool is_open_ = false, is_popping_;
    CxxWatch *shifting_, *taken_, *leaving_;
    Node* buried_;
};

}  // namespace cxxmirror
