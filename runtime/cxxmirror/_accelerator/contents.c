// The commonest changes of a container of pointers, as `Change` in _core/linking.py makes them, on its own records.
// The container is part of its holder's object, no field of an element was assigned, and no Python code is at work.
#include "accelerator.h"
#include "links.h"

enum { SHORT = 256, WORDS_PER_CHANGE = 8 };

// Borrowed, since the record has it in a slot.
static PyObject *part_of(PyObject *record, PyObject *name) {
    PyObject *part = PyObject_GetAttr(record, name);
    Py_XDECREF(part);
    return part;
}

static int set_number(PyObject *record, PyObject *name, Py_ssize_t number) {
    PyObject *value = PyLong_FromSsize_t(number);
    int status = value ? PyObject_SetAttr(record, name, value) : -1;
    Py_XDECREF(value);
    return status;
}

PyObject *quiet_container(const Owner *holder, Slot address) {
    PyObject *links = links_of(holder), *key = links && !is_linking() ? PyLong_FromSsize_t(-(Py_ssize_t)address) : NULL;
    PyObject *record = key ? PyDict_GetItemWithError(PyDict_GetItemWithError(links, Py_None), key) : NULL;
    Py_XDECREF(key);
    if (!record || PySet_GET_SIZE(part_of(record, names.fields))) return NULL;
    PyObject *running = PyObject_CallNoArgs(part_of(record, names.running));
    Py_XDECREF(running);
    return running == Py_None ? record : NULL;
}

int add_word(Owner *holder, PyObject *record, Slot word, PyObject *item) {
    PyObject *words = part_of(record, names.words), *known = lookup(words, word);
    Owner *link = link_at(holder, word);
    if (item == (PyObject *)holder || (link && !is_exact(link))) return false;
    if (known == Py_True) return true;
    if (link) {
        link->retained += 1;
    } else {
        if (!(link = owner_new(0, Py_None, 0, LINK))) return -1;
        if (owner_keep_alone(link, item) < 0) return Py_DECREF(link), -1;
        if (add_link(holder, link, word, 0) < 0) return -1;
    }
    return enter_in(words, word, Py_True) < 0 ? -1 : true;
}

// Lists the words of the record that are not among those present, and says if any of those is not in the record.
static PyObject *gone_from(PyObject *words, PyObject *traced, bool *has_strangers) {
    Table present = {0};
    const Slot *each = (const Slot *)PyBytes_AS_STRING(traced), *end = each + Py_SIZE(traced) / sizeof(Slot);
    PyObject *gone = PyList_New(0), *word;
    for (; gone && each < end; ++each) {
        if (*each && table_set(&present, *each, traced) < 0) Py_CLEAR(gone);
    }
    for (Py_ssize_t at = 0; gone && PyDict_Next(words, &at, &word, NULL);) {
        if (!table_get(&present, PyLong_AsUnsignedLongLongMask(word)) && PyList_Append(gone, word) < 0) Py_CLEAR(gone);
    }
    *has_strangers = gone && (Py_ssize_t)present.count > PyDict_GET_SIZE(words) - Py_SIZE(gone);
    table_clear(&present);
    return gone;
}

static int sweep(PyObject *links, PyObject *words, PyObject *traced) {
    bool has_strangers;
    PyObject *gone = gone_from(words, traced, &has_strangers), *uses = PyDict_GetItemWithError(links, Py_None);
    int status = gone ? 0 : -1;
    for (Py_ssize_t i = 0; !status && i < Py_SIZE(gone); ++i) {
        PyObject *word = PyList_GET_ITEM(gone, i);
        Owner *link =
            PyDict_GetItemWithError(words, word) == Py_True ? (Owner *)PyDict_GetItemWithError(links, word) : NULL;
        if (link && has_strangers && !is_exact(link)) continue;
        if ((status = PyDict_DelItem(words, word)) || !link || --link->retained) continue;
        link->keepers -= 1;
        Py_INCREF(link);
        status = PyDict_DelItem(links, word);
        PyList_SetItem(gone, i, (PyObject *)link);  // so that no destructor runs before the record is whole
    }
    if (!status && Py_SIZE(gone) && PyDict_GetItemWithError(uses, Py_Ellipsis))
        status = PyDict_DelItem(uses, Py_Ellipsis);
    Py_XDECREF(gone);
    return status;
}

int finish_change(Owner *holder, PyObject *record, Thunk trace, Slot address, Py_ssize_t added) {
    if (quiet_container(holder, address) != record) return PyObject_SetAttr(record, names.is_tidy, Py_False);
    PyObject *traced = (PyObject *)trace((Slot[]){address, 0});
    if (!traced) return -1;
    Py_ssize_t size = PyLong_Check(traced) ? PyLong_AsSsize_t(traced) : 0;
    Py_ssize_t former = PyLong_AsSsize_t(part_of(record, names.size));
    Py_ssize_t credit = PyLong_AsSsize_t(part_of(record, names.credit)) + 1 + added + Py_MAX(former - size, 0);
    bool has_only_grown = size == former + added && part_of(record, names.is_tidy) == Py_True;
    bool is_due = !has_only_grown && size <= Py_MAX(SHORT, WORDS_PER_CHANGE * credit);
    int status = set_number(record, names.size, size) < 0 ? -1 : set_number(record, names.credit, is_due ? 0 : credit);
    if (!status && is_due) {
        if (size) Py_SETREF(traced, (PyObject *)trace((Slot[]){address, size}));
        status = !traced ? -1 : PyObject_SetAttr(record, names.is_tidy, Py_True);
        if (!status) status = sweep(links_of(holder), part_of(record, names.words), traced);
    }
    Py_XDECREF(traced);
    return status;
}
