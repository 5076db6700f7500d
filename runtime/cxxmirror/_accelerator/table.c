// A hash table for lookups that a dict would make too slow: it needs no Python object for a key.
#include "accelerator.h"

static Row *row_for(const Table *table, uint64_t key) {
    size_t at = first_row(table, key);
    while (table->rows[at].key && table->rows[at].key != key) at = (at + 1) & table->mask;
    return &table->rows[at];
}

static int grow(Table *table) {
    Table grown = {NULL, table->rows ? 2 * table->mask + 1 : 7, table->count};
    if (!(grown.rows = PyMem_Calloc(grown.mask + 1, sizeof(Row)))) return PyErr_NoMemory(), -1;
    for (size_t at = 0; table->rows && at <= table->mask; ++at) {
        if (table->rows[at].key) *row_for(&grown, table->rows[at].key) = table->rows[at];
    }
    PyMem_Free(table->rows);
    *table = grown;
    return 0;
}

int table_set(Table *table, uint64_t key, void *value) {
    if (2 * table->count >= table->mask && grow(table) < 0) return -1;
    Row *row = row_for(table, key);
    table->count += !row->key;
    *row = (Row){key, value};
    return 0;
}

void table_remove(Table *table, uint64_t key) {
    Row *hole = table->count ? row_for(table, key) : NULL;
    if (!hole || !hole->key) return;
    hole->key = 0;
    table->count -= 1;
    // The rows that follow may have been pushed past this one.
    for (size_t at = (hole - table->rows + 1) & table->mask; table->rows[at].key; at = (at + 1) & table->mask) {
        Row row = table->rows[at];
        table->rows[at].key = 0;
        *row_for(table, row.key) = row;
    }
}

void table_clear(Table *table) {
    PyMem_Free(table->rows);
    *table = (Table){0};
}
