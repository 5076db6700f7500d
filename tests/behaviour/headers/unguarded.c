#include "unguarded.h"

struct unguarded_pool { int slots; };

unguarded_pool* unguarded_pool_create_with_slots(int slots) {
    static unguarded_pool pool;
    pool.slots = slots;
    return &pool;
}

int unguarded_pool_slots_free(unguarded_pool* pool) { return pool->slots; }
