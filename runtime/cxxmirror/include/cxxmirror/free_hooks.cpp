// Stand-ins for `free`, `realloc` and `operator delete`. Each ends the watches in a block, and then calls the function
// that it replaced. The watches end first, so an object that takes the address next is never refused.
#include <malloc.h>

#include <cstdlib>
#include <cstring>

#include "remains.hpp"

namespace cxxmirror::watching {
namespace {

// All of these take a block and at most two more words, so one signature passes any of them on.
using Function = void* (*)(void*, Slot, Slot);

enum Manner { kUnsized, kSized, kResizes, kResizesArray };

struct Hook {
    Function original;
    Manner manner;
};

constexpr std::size_t kMostHooks = 32;
Hook hooks[kMostHooks];
std::size_t hook_count;

// A free that waits for the last exported buffer on its block.
struct Postponed : CxxRemains {
    Function function;
    void* block;
    Slot second, third;

    static void run(Node* node) {
        const Postponed self = *static_cast<Postponed*>(node);
        std::free(node);
        self.function(self.block, self.second, self.third);
    }
};

// Under the lock, and so with `malloc`, which no library replaces by code that frees. With no memory the block leaks.
// Returns whether the block must stay.
bool end_block(Function function, void* block, Slot size, Slot second, Slot third) {
    Postponed* postponed = nullptr;
    bool is_pinned = false;
    each(Slot(block), size, [&](CxxWatch* watch) {
        end_locked(watch, CXX_FREED);
        if (watch->role != CXX_PIN) return;
        void* memory = std::exchange(is_pinned, true) ? nullptr : std::malloc(sizeof(Postponed));
        if (memory) postponed = new (memory) Postponed{{{Postponed::run, nullptr}}, function, block, second, third};
        if (postponed) (watch->remains = postponed)->holders += 1;
    });
    if (postponed) postponed->set_harmless(true);
    return is_pinned;
}

__attribute__((noinline)) void* free_watched(Function function, void* block, Slot size, Slot second, Slot third) {
    lock();
    const bool stays = end_block(function, block, size, second, third);
    unlock();
    return stays ? nullptr : function(block, second, third);
}

void* plain_free(void* block, Slot, Slot) { return std::free(block), nullptr; }

// The lock is held throughout: only the result shows whether the block moved, and by then its address is free.
__attribute__((noinline)) void* resize_watched(const Hook& hook, void* block, Slot size, Slot second, Slot third) {
    Slot wanted = second;
    if (hook.manner == kResizesArray && __builtin_mul_overflow(second, third, &wanted)) {
        return hook.original(block, second, third);
    }
    Locked locked;
    bool is_pinned = false;
    each(Slot(block), size, [&](CxxWatch* watch) { is_pinned |= watch->role == CXX_PIN; });
    void* result = !is_pinned ? hook.original(block, second, third) : wanted ? std::malloc(wanted) : nullptr;
    if (!result && wanted) return nullptr;
    if (result && is_pinned) std::memcpy(result, block, wanted < size ? wanted : size);
    // A pointer to the new end is still in order.
    const Slot kept = result != block ? 0 : wanted < size ? wanted + 1 : size;
    end_block(plain_free, static_cast<char*>(block) + kept, size - kept, 0, 0);
    return result;
}

__attribute__((noinline)) void* pass_on(void* block, Slot second, Slot third, const Hook& hook) {
    if (block && peek(listed)) {
        const Slot size = hook.manner == kSized ? second : malloc_usable_size(block);
        if (any(Slot(block), size)) {
            return hook.manner < kResizes ? free_watched(hook.original, block, size, second, third)
                                          : resize_watched(hook, block, size, second, third);
        }
    }
    return hook.original(block, second, third);
}

template <std::size_t I> void* stand_in(void* block, Slot second, Slot third) {
    return pass_on(block, second, third, hooks[I]);
}

template <std::size_t... I> Function stand_in_at(std::size_t index, std::index_sequence<I...>) {
    static constexpr Function all[] = {stand_in<I>...};
    return all[index];
}
Function stand_in_at(std::size_t index) { return stand_in_at(index, std::make_index_sequence<kMostHooks>()); }

bool is_stand_in(Function function) {
    for (std::size_t i = 0; i < hook_count; ++i) {
        if (stand_in_at(i) == function) return true;
    }
    return false;
}

// A function has one stand-in in all libraries, so their pointers to it still compare equal. Null if none is left.
Function stand_in_for(Function original, Manner manner) {
    std::size_t index = 0;
    while (index < hook_count && (hooks[index].original != original || hooks[index].manner != manner)) ++index;
    if (index == kMostHooks) return nullptr;
    if (index == hook_count) hooks[hook_count++] = {original, manner};
    return stand_in_at(index);
}

}  // namespace
}  // namespace cxxmirror::watching
