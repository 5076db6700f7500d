#include "watched.hpp"

#include <cstdlib>
#include <thread>

namespace watched {
namespace {

struct Table { void (*release)(void*); };

__attribute__((noipa)) Table standard_table() { return {std::free}; }

}  // namespace

Table table = {std::free};
Table copied_table = standard_table();

handle* open_handle(int value) {
    int* block = static_cast<int*>(std::malloc(1024));
    block[0] = value;
    block[200] = value + 1;
    return reinterpret_cast<handle*>(block);
}
int value_of(handle* given) { return *reinterpret_cast<int*>(given); }
handle* part_of(handle* given) { return reinterpret_cast<handle*>(reinterpret_cast<int*>(given) + 200); }
handle* grow(handle* given, std::size_t bytes) { return static_cast<handle*>(std::realloc(given, bytes)); }
void drop(handle* given) { std::free(given); }
void drop_by_table(handle* given) { table.release(given); }
void drop_by_copied_table(handle* given) { copied_table.release(given); }
void drop_on_thread(handle* given) { std::thread(drop, given).join(); }
bool tables_hold_free() { return table.release == std::free && copied_table.release == std::free; }

void Node::adopt(Node* child) { children_.emplace_back(child); }
void Node::clear() { children_.clear(); }

}  // namespace watched
