// The table of watches, by address. It is asked on every free, so an empty range costs a load or two and no lock.
#include <pthread.h>
#include <sched.h>

#include "remains.hpp"

extern "C" __attribute__((weak)) char __libc_single_threaded;

namespace cxxmirror::watching {
namespace {

// Neighbouring addresses have neighbouring lists, so a free seldom touches a line that is not in the cache.
constexpr int kSpotBits = 4, kGranuleBits = 8, kRegionBits = 16;
constexpr Slot kLists = 1 << 18, kRegions = 1 << 14;

CxxWatch* lists[kLists];
// A bit for each spot of a granule where its list may have a watch. Blocks seldom share a spot, so freeing one does not
// read the watches of its neighbours. A bit that is left over goes when the list is next walked or becomes empty.
uint16_t spots[kLists];
unsigned region_counts[kRegions];
long listed;
bool is_locked;
extern CxxWatcher watcher;

template <class T> __attribute__((always_inline)) inline T peek(const T& shared) {
    return __atomic_load_n(&shared, __ATOMIC_RELAXED);
}
template <class T, class U> __attribute__((always_inline)) inline void poke(T& shared, U value) {
    __atomic_store_n(&shared, value, __ATOMIC_RELAXED);
}

__attribute__((always_inline)) inline unsigned spot_of(Slot address) {
    return 1u << (address % (1 << kGranuleBits) >> kSpotBits);
}

__attribute__((always_inline)) inline void lock() {
    if (&__libc_single_threaded && __libc_single_threaded) return;
    while (__atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE)) sched_yield();
}
__attribute__((always_inline)) inline void unlock() { __atomic_store_n(&is_locked, false, __ATOMIC_RELEASE); }

struct Locked {
    __attribute__((always_inline)) Locked() { lock(); }
    __attribute__((always_inline)) ~Locked() { unlock(); }
};

__attribute__((always_inline)) inline void push(CxxWatch* watch, CxxWatch** list) {
    if ((watch->next = *list)) watch->next->link = &watch->next;
    watch->link = list;
    poke(*list, watch);
}

// A listed watch notes its region in `index`, since its address may change before it is taken out.
__attribute__((always_inline)) inline void take_out(CxxWatch* watch) {
    if (!watch->link) return;
    if (watch->next) watch->next->link = watch->link;
    poke(*watch->link, watch->next);
    const Slot head = (Slot(watch->link) - Slot(lists)) / sizeof *lists;
    if (!watch->next && head < kLists) poke(spots[head], 0);
    watch->link = nullptr;
    if (!watch->is_listed) return;
    watch->is_listed = false;
    poke(region_counts[watch->index], region_counts[watch->index] - 1);
    poke(listed, listed - 1);
    watcher.movable -= watch->role == CXX_MOVABLE;
    watcher.orphans -= watch->role == CXX_ORPHAN;
}

void end_locked(CxxWatch* watch, int ending) {
    take_out(watch);
    watch->ending = ending;
    poke(watch->state, 0);
}

// Visits the lists that may have a watch in the range, until `visit` returns true.
template <class Visit> __attribute__((always_inline)) inline bool find_list(Slot start, Slot size, Visit visit) {
    constexpr int kBits = kRegionBits - kGranuleBits;
    const Slot end = start + size - !!size, last = end >> kGranuleBits;
    unsigned wanted = -spot_of(start);
    for (Slot granule = start >> kGranuleBits; granule <= last; ++granule, wanted = ~0u) {
        if (granule == last) wanted &= 2 * spot_of(end) - 1;
        if (!peek(region_counts[(granule >> kBits) % kRegions])) granule |= (1 << kBits) - 1;
        else if (peek(spots[granule % kLists]) & wanted && visit(granule)) return true;
    }
    return false;
}

// Whether the range may have a watch. It takes no lock.
__attribute__((always_inline)) inline bool any(Slot start, Slot size) {
    return find_list(start, size, [](Slot) { return true; });
}

// Under the lock. `visit` may take its watch out.
template <class Visit> void each(Slot start, Slot size, Visit visit) {
    find_list(start, size, [&](Slot granule) {
        unsigned taken = 0;
        for (CxxWatch *watch = lists[granule % kLists], *next; watch; watch = next) {
            next = watch->next;
            if (watch->address - start < size && watch->address >> kGranuleBits == granule) visit(watch);
            if (watch->is_listed) taken |= spot_of(watch->address);
        }
        poke(spots[granule % kLists], taken);
        return false;
    });
}

void add(CxxWatch* watch) {
    Locked locked;
    take_out(watch);
    watch->is_listed = true;
    watch->index = (watch->address >> kRegionBits) % kRegions;
    poke(region_counts[watch->index], region_counts[watch->index] + 1);
    poke(listed, listed + 1);
    watcher.movable += watch->role == CXX_MOVABLE;
    watcher.orphans += watch->role == CXX_ORPHAN;
    const Slot list = (watch->address >> kGranuleBits) % kLists;
    push(watch, &lists[list]);
    poke(spots[list], spots[list] | spot_of(watch->address));
}

void forget(CxxWatch* watch) {
    lock();
    take_out(watch);
    CxxRemains* remains = watch->remains;
    const bool is_last = remains && !--remains->holders;
    watch->remains = nullptr;
    unlock();
    if (is_last) release_node(remains);
}

void end(CxxWatch* watch, int ending) {
    Locked locked;
    end_locked(watch, ending);
}

Slot identity(CxxWatch* watch) {
    if (watch->identity) return watch->identity;
    Locked locked;
    // The newer watches of the object get it too, so that many of them cost one walk.
    CxxWatch* const first = lists[(watch->address >> kGranuleBits) % kLists];
    CxxWatch* known = first;
    while (known && !(known->address == watch->address && known->identity)) known = known->next;
    const Slot found = known ? known->identity : watch->address;
    for (CxxWatch* other = first; other != known; other = other->next) {
        if (other->address == watch->address) other->identity = found;
    }
    return watch->identity = found;
}

void lift(Slot start, Slot size, Slot largest, CxxWatch** list) {
    if (!any(start, size)) return;
    Locked locked;
    each(start, size, [&](CxxWatch* watch) {
        if (watch->role != CXX_MOVABLE || watch->size > largest) return;
        take_out(watch);
        push(watch, list);
    });
}

// If there is no memory for this, the orphans end with the object.
void bequeath(Slot start, Slot size, void* owner) {
    if (!any(start, size)) return;
    auto* remains = new (std::nothrow) Remnant<Handle>(Handle::under_lock((Boxed)owner));
    if (!remains) return;
    remains->set_harmless(true);
    {
        Locked locked;
        each(start, size, [&](CxxWatch* watch) {
            if (watch->role != CXX_ORPHAN) return;
            watch->role = CXX_MOVABLE;
            watcher.orphans -= 1;
            watcher.movable += 1;
            watch->remains = remains;
            remains->holders += 1;
        });
        if (remains->holders) return;
    }
    delete remains;
}

void end_borrowers(Slot address) {
    Locked locked;
    each(address, 1, [](CxxWatch* watch) { watch->epoch += 1; });
}

void renew(Slot start, Slot size) {
    if (!any(start, size)) return;
    Locked locked;
    each(start, size, [&](CxxWatch* watch) { watch->epoch += watch->is_copied && watch->size <= size; });
}

const char* cover(Slot address);

CxxWatcher watcher = {
    add, forget, identity, bequeath, 0, 0, false, [](Slot start, Slot size) { return any(start, size); },
    lift, end, end_borrowers, renew, cover,
};

CxxWatcher* first_watcher() {
    pthread_atfork([] { lock(); }, [] { unlock(); }, [] { unlock(); });
    return &watcher;
}

}  // namespace
}  // namespace cxxmirror::watching
