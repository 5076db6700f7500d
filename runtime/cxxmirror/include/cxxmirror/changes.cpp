// What a change does to watches. They wait in lists of its own meanwhile, so that no free ends them.
#include "changes.hpp"

namespace cxxmirror {
namespace {

// Only threads that hold the GIL touch these lists.
void relink(CxxWatch* watch, CxxWatch** list) {
    if ((*watch->link = watch->next)) watch->next->link = watch->link;
    if ((watch->next = *list)) watch->next->link = &watch->next;
    watch->link = list;
    *list = watch;
}

void move_by(CxxWatch* watch, Slot distance) {
    watch->address += distance;
    watch->shift += distance;
    watch->epoch += watch->is_copied && distance;
    host.watcher->add(watch);
}

struct Graveyard : Node {
    Node* first;

    static void destroy_all(Node* graveyard) {
        for (Node *node = static_cast<Graveyard*>(graveyard)->first, *next; node; node = next) {
            next = node->next;
            node->destroy(node);
        }
    }
};

}  // namespace

void Change::open() {
    if (std::exchange(is_open_, true)) return;
    shifting_ = taken_ = leaving_ = nullptr;
    buried_ = nullptr;
    is_popping_ = false;
}

void Change::lift(Slot first, std::size_t count, std::size_t index) {
    if (!count || !host.watcher->any(first, count * element_size_)) return;
    open();
    CxxWatch* const former = shifting_;
    host.watcher->lift(first, count * element_size_, element_size_, &shifting_);
    for (CxxWatch* watch = shifting_; watch != former; watch = watch->next) {
        watch->index = index * element_size_ + (watch->address - first);
    }
}

bool Change::take_out(Extent extent, Slot occupant) {
    if (!is_held(extent)) return false;
    open();
    host.watcher->lift(extent.start, extent.size, extent.largest, &taken_);
    const bool is_holder = extent.largest < extent.size;
    for (CxxWatch *watch = taken_, *next; watch; watch = next) {
        next = watch->next;
        // C++ may have emptied the holder since, or put another alternative in it.
        const bool is_its_value = watch->token && watch->token != CXX_IN_SEQUENCE && watch->outer_size > extent.largest;
        if (is_holder && (!occupant || (is_its_value && watch->token != occupant))) host.watcher->end(watch, CXX_REMOVED);
        else watch->index = extent.largest;
    }
    return taken_;
}

// A watch that lies in another one which leaves is still in its own container.
void Change::leave_to(CxxRemains* remains, Slot distance) {
    open();
    while (CxxWatch* watch = taken_) {
        if (watch->outer_size > watch->index) watch->is_checked = false, watch->token = 0;
        watch->index = distance;
        CxxRemains* former = std::exchange(watch->remains, remains);
        if (former && !--former->holders) bury(former);
        if (remains) remains->holders += 1;
        relink(watch, &leaving_);
    }
    if (remains && !remains->holders) bury(remains);
}

void Change::leave_with_result(Slot start) {
    leave_to(nullptr, -start);
    is_popping_ = true;
}

void Change::end_taken() {
    while (is_open_ && taken_) host.watcher->end(taken_, CXX_REMOVED);
}

bool Change::has_held_element(Slot start, Slot bytes, std::size_t size) {
    open();
    host.watcher->lift(start, bytes, size, &taken_);
    const bool has_one = taken_;
    while (taken_) host.watcher->add(taken_);
    return has_one;
}

void Change::bury(Node* node) {
    open();
    node->next = std::exchange(buried_, node);
}

void Change::put_down(Gap gap) noexcept {
    while (CxxWatch* watch = shifting_) {
        std::size_t index = watch->index / element_size_;
        if (index >= gap.start) {
            const std::size_t passed = (index - gap.start + gap.step - 1) / gap.step;
            index += gap.added - (passed < gap.count ? passed : gap.count);
        }
        const Slot element = locate_(sequence_, index);
        if (element) move_by(watch, element + watch->index % element_size_ - watch->address);
        else host.watcher->end(watch, CXX_REMOVED);
    }
}

void Change::move_leaving(Slot distance, int role) noexcept {
    while (CxxWatch* watch = leaving_) {
        watch->role = role;
        move_by(watch, watch->index + distance);
    }
}

Slot Change::destroy_buried() noexcept {
    is_open_ = false;
    Graveyard graveyard{{Graveyard::destroy_all, nullptr}, buried_};
    graveyard.set_harmless(!has(kBuries));
    return !buried_ || release_node(&graveyard);
}

void Change::settle() {
    put_down(gap_);
    if (is_popping_) return;
    move_leaving(0, CXX_MOVABLE);
    if (!destroy_buried()) throw_python_error();
}

// Whatever a destructor raises, the object must still reach its wrapper.
Slot Change::settle_popped(Slot object) {
    move_leaving(object, CXX_ORPHAN);
    if (!destroy_buried()) host.write_unraisable(nullptr);
    return object;
}

// A standard container that throws as it grows is as it was.
void Change::abandon() noexcept {
    put_down({0, 1, 0, 0});
    while (taken_) host.watcher->add(taken_);
    for (CxxWatch* watch = leaving_; watch && (is_undoable_ || is_popping_); watch = watch->next) {
        CxxRemains* remains = std::exchange(watch->remains, nullptr);
        if (remains && !--remains->holders) bury(remains);
        watch->index = 0;
    }
    move_leaving(0, CXX_MOVABLE);
    if (!destroy_buried()) host.write_unraisable(nullptr);
}

}  // namespace cxxmirror
