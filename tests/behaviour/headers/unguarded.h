/* A C header that knows nothing of C++. */
#include <stdlib.h>

typedef struct { int used; } unguarded_block;
typedef struct unguarded_pool unguarded_pool;

unguarded_pool* unguarded_pool_create_with_slots(int slots);
int unguarded_pool_slots_free(unguarded_pool* pool);

static inline unguarded_block* unguarded_block_new(void) { return (unguarded_block*)calloc(1, sizeof(unguarded_block)); }
static inline void unguarded_block_mark_free(unguarded_block* block) { block->used = 0; }
static inline void unguarded_block_free(unguarded_block* block) { free(block); }

typedef struct UnguardedSet UnguardedSet;
static inline UnguardedSet* unguarded_set_new(void) { return (UnguardedSet*)malloc(1); }
static inline void unguarded_set_free(UnguardedSet* set) { free(set); }
