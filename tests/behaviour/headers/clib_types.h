/* The library's own header, reached only through clib.h. */
#pragma once
typedef struct clib_db clib_db;
typedef struct { int x, y; } clib_point;
typedef enum clib_status { CLIB_OK, CLIB_FAILED = -1 } clib_status;
