// The state of a unique_ptr's deleter, for as long as a wrapper owns the object.
#pragma once

#include "core.hpp"

namespace cxxmirror {

// Deleters by the address of their object, newest first. Thunks reach it with and without the GIL.
template <class D> class Deleters {
public:
    struct Entry {
        const void* object;
        D deleter;
        Entry* next;
    };

    static void put(Entry* entry) {
        Lock lock;
        if (count_ == size_) grow();
        entry->next = std::exchange(chain(entry->object), entry);
        ++count_;
    }

    static Entry* take(const void* object) {
        Lock lock;
        if (!count_) return nullptr;
        Entry** place = &chain(object);
        while (*place && (*place)->object != object) place = &(*place)->next;
        if (!*place) return nullptr;
        --count_;
        return std::exchange(*place, (*place)->next);
    }

private:
    struct Lock {
        Lock() { while (__atomic_test_and_set(&is_locked_, __ATOMIC_ACQUIRE)) {} }
        ~Lock() { __atomic_clear(&is_locked_, __ATOMIC_RELEASE); }
    };

    static Entry*& chain(const void* object) { return chains_[(Slot(object) * 0x9e3779b97f4a7c15 >> 32) & (size_ - 1)]; }

    static void grow() {
        const std::size_t size = size_ ? 2 * size_ : 16;
        Entry** former = std::exchange(chains_, new Entry*[size]());
        for (std::size_t at = std::exchange(size_, size); at--;) {
            while (Entry* entry = former[at]) {
                former[at] = std::exchange(entry->next, nullptr);
                Entry** end = &chain(entry->object);
                while (*end) end = &(*end)->next;
                *end = entry;
            }
        }
        delete[] former;
    }

    static inline Entry** chains_;
    static inline std::size_t size_, count_;
    static inline bool is_locked_;
};

}  // namespace cxxmirror
