// A watch stands for memory that a wrapper points at, and hears when C++ frees it or Python moves it.
// The accelerator includes this too, and _core/pure_watching.py has the same layouts for ctypes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum CxxRole {
    CXX_FIXED,    // it stays where it is
    CXX_MOVABLE,  // it follows the element that it lies in
    CXX_ORPHAN,   // movable, in an element that was just popped, whose new owner it has yet to hold
    CXX_PIN,      // an exported buffer: the memory is not freed until the watch is forgotten
};

enum CxxEnding { CXX_NOT_ENDED, CXX_FREED, CXX_REMOVED };

// A witness is a thunk of a container's address and an element's. It gives zero if no element is there, and otherwise
// one of these, or one more than the index of the alternative that a variant or an optional holds.
enum { CXX_IN_SEQUENCE = 1 << 30, CXX_ELSEWHERE };

typedef struct CxxWatch {
    int32_t state;  // the runtime's own, but set to zero when the watch ends
    uint8_t role, ending;
    bool is_copied;   // its object is copied in place of moved, which leaves the elements inside it behind
    bool is_listed;   // in the table, rather than in a list of a change that is under way
    bool is_checked;  // whether its element is still in the container that it was taken from
    struct CxxWatch *next, **link;
    uint64_t address, size;
    uint64_t shift;       // how far it has moved
    uint64_t outer_size;  // of the watched object that it is a part of, or the largest number
    uint64_t identity;    // zero until it is asked for
    uint64_t index;       // the table's own, or where in its sequence it lay as a change began
    uint32_t token;       // what its container's witness said when it was taken, or zero
    uint32_t epoch;       // how often the object has ended its borrowers, or left its elements behind
    struct CxxRemains *remains;
} CxxWatch;

// One for the process. The first shim lends it to the others and to the runtime. Any thread may call it.
typedef struct {
    // Puts a watch in the table at its `address`, or moves it there.
    void (*add)(CxxWatch *);
    // Lets go of its remains too, and so needs the GIL and may set a Python error, if it has any.
    void (*forget)(CxxWatch *);
    // A number that all watches of one object share, and that a move does not change.
    uint64_t (*identity)(CxxWatch *);
    // Makes the orphans in a range hold this Python object.
    void (*bequeath)(uint64_t start, uint64_t size, void *owner);
    long orphans;

    // The rest is for shims.
    long movable;
    bool sees_frees;
    bool (*any)(uint64_t start, uint64_t size);
    // Takes the movable watches of at most `largest` bytes out of a range, and puts them at the head of `list`.
    void (*lift)(uint64_t start, uint64_t size, uint64_t largest, CxxWatch **list);
    void (*end)(CxxWatch *, int ending);
    void (*end_borrowers)(uint64_t address);
    // Raises the epochs of the watches in an object that are `is_copied`, as it is assigned to.
    void (*renew)(uint64_t start, uint64_t size);
    // Redirects the frees of the shim that has this address, and of the libraries that it links.
    // Gives the reason if some of them will not be seen.
    const char *(*cover)(uint64_t address);
} CxxWatcher;
