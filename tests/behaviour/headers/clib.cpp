#include "clib.h"

#include <cstring>
#include <string>

struct clib_db { std::string title; int (*watcher)(int); };
int clib_open_count = 0;
const char clib_name[] = "clib";
clib_status clib_open(const char* name, clib_db** db) {
    *db = *name ? new clib_db{name, nullptr} : nullptr;
    clib_open_count += *db != nullptr;
    return *db ? CLIB_OK : CLIB_FAILED;
}
void clib_close(clib_db* db) { delete db; --clib_open_count; }
const char* clib_title(const clib_db* db) { return db->title.c_str(); }
size_t clib_read(clib_db* db, void* buffer, size_t size) { return db->title.copy(static_cast<char*>(buffer), size); }
void clib_copy_title(clib_db* db, char* buffer, size_t size) { snprintf(buffer, size, "%s", db->title.c_str()); }
int clib_each(clib_db* db, clib_row row, void* user) {
    char* columns[] = {db->title.data(), nullptr};
    return row(user, 2, columns);
}
void clib_watch(clib_db* db, int (*watcher)(int)) { db->watcher = watcher; }
int clib_notify(clib_db* db, int value) { return db->watcher ? db->watcher(value) : -1; }
int clib_destructor_kind(clib_destructor d) { return d == CLIB_STATIC ? 0 : d == CLIB_TRANSIENT ? 1 : 2; }
int clib_count_letters(int argc, const char* const* argv) {
    int n = 0;
    while (argc--) n += int(std::strlen(argv[argc]));
    return n;
}
clib_point clib_flip(clib_point p) { return {p.y, p.x}; }
int (*clib_doubler(void))(int) { return [](int v) { return v * 2; }; }
int clib_printf(const char*, ...) { return 0; }
int clib_vprintf(const char*, va_list) { return 0; }
