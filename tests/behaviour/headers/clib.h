/* A C library with opaque handles, bound without a namespace. */
#pragma once
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include "clib_types.h"
#ifdef __cplusplus
extern "C" {
#endif
#define CLIB_VERSION "1.2"
#define CLIB_LIMIT (1u << 31)
#define CLIB_LETTER 'x'
#define CLIB_DEFAULT CLIB_FAILED
#define CLIB_MAX(a, b) ((a) > (b) ? (a) : (b))
typedef void (*clib_destructor)(void*);
#define CLIB_STATIC ((clib_destructor)0)
#define CLIB_TRANSIENT ((clib_destructor)-1)
typedef int (*clib_row)(void* user, int count, char** columns);
extern int clib_open_count;
extern const char clib_name[];

/**
 * \brief Opens a database.
 *
 * @param[in] name  the \c file to open
 * @param[out] db   receives the <b>handle</b>
 * @return zero on success; mail bugs@example.org {{ otherwise }}
 */
clib_status clib_open(const char* name, clib_db** db);
void clib_close(clib_db* db);
const char* clib_title(const clib_db* db);
size_t clib_read(clib_db* db, void* buffer, size_t size);
void clib_copy_title(clib_db* db, char* buffer, size_t size);
int clib_each(clib_db* db, clib_row row, void* user);
void clib_watch(clib_db* db, int (*watcher)(int));
int clib_notify(clib_db* db, int value);
int clib_destructor_kind(clib_destructor destructor);
int clib_count_letters(int argc, const char* const* argv);
clib_point clib_flip(clib_point p);
int (*clib_doubler(void))(int);
int clib_printf(const char* format, ...);
int clib_vprintf(const char* format, va_list arguments);
int clib_undefined(void);
/// A measuring device.
struct clib_gauge {
    int level; ///< How full it is.
};
#ifdef __cplusplus
}
template <class T> struct clib_unused { T value; };
template <class T> T clib_identity(T v) { return v; }
template <class T> constexpr T clib_zero = T();
struct clib_odd {
    int fine() const { return 1; }
    int clib_gauge::*member = nullptr;
    void removed() = delete;
    template <class T> void generic(T) {}
    void operator,(int) {}
    friend int clib_friend(const clib_odd&) { return 2; }
    using number = int;
private:
    int secret = 0;
};
namespace clib_extra { inline int one() { return 1; } }
#endif
