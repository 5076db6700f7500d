// The one lock that every package takes as it loads. Importing `fcntl` for it would cost a twentieth of the import.
#include "state.h"

#include <sys/file.h>

PyObject *lock_shared(PyObject *module, PyObject *descriptor) {
    int file = PyObject_AsFileDescriptor(descriptor);
    if (file < 0) return NULL;
    return flock(file, LOCK_SH | LOCK_NB) < 0 ? PyErr_SetFromErrno(PyExc_OSError) : Py_NewRef(Py_None);
}
