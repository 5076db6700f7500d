// Where a deque has its elements, and where it has room in which a destroyed one may lie, in each standard library.
#pragma once

#include "core.hpp"

namespace cxxmirror {

// `size` is that of an element. `visit` gets the start and the end of each run of memory.
#ifdef _LIBCPP_VERSION

// It keeps a spare block at each end.
struct DequeLayout {
    const Slot *map, *first_block, *last_block, *map_end;
    Slot start, count;

    template <class Visit> void each_run(Slot size, Visit visit) const { between(start, start + count, size, visit); }

    template <class Visit> void each_gap(Slot size, Visit visit) const {
        // One that has been destroyed may hold anything.
        if (map > first_block || first_block > last_block || last_block > map_end) return;
        const Slot room = (last_block - first_block) * per_block(size);
        if (start > room || count > room - start) return;
        between(0, start, size, visit);
        between(start + count, room, size, visit);
    }

private:
    static Slot per_block(Slot size) { return size < 256 ? 4096 / size : 16; }

    template <class Visit> void between(Slot first, Slot last, Slot size, Visit visit) const {
        for (const Slot length = per_block(size); first < last;) {
            const Slot at = first % length, run = last - first < length - at ? last - first : length - at;
            const Slot place = first_block[first / length] + at * size;
            visit(place, place + run * size);
            first += run;
        }
    }
};

#else

// It frees each block as it empties, so only the two at its ends have room.
struct DequeLayout {
    Slot blocks, block_count;
    struct {
        Slot at, first, last;
        const Slot* block;
    } begin, end;

    template <class Visit> void each_run(Slot, Visit visit) const {
        for (const Slot* block = begin.block; block <= end.block; ++block) {
            visit(block == begin.block ? begin.at : *block, block == end.block ? end.at : *block + end.last - end.first);
        }
    }

    template <class Visit> void each_gap(Slot size, Visit visit) const {
        // One that has been destroyed may hold anything.
        const Slot most = size + 512;
        if (begin.at - begin.first < most) visit(begin.first, begin.at);
        if (end.last - end.at < most) visit(end.at, end.last);
    }
};

#endif

}  // namespace cxxmirror
