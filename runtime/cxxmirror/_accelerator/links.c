// The commonest work on links, which _core/links.py describes. The rest is left to that and to _core/linking.py.
// A holder whose only need is one link keeps that itself, with no book. The link's `size` is then its field, or zero.
#include "links.h"

enum { FEW = FEW_KEPT, LARGEST_SCANNED = 4096 };

// ---- Books ----

INLINE Owner *lone_link(const Owner *holder) {
    return is_link(holder->kept_items) ? (Owner *)holder->kept_items : NULL;
}

PyObject *links_of(const Owner *holder) {
    Owner *book =
        PyDict_Check(holder->kept_items) ? (Owner *)PyDict_GetItemWithError(holder->kept_items, Py_None) : NULL;
    return book && PyDict_Check(book->kept_items) ? book->kept_items : NULL;
}

bool has_links(const Owner *holder) { return lone_link(holder) || links_of(holder); }

PyObject *lookup(PyObject *dict, Slot number) {
    PyObject *key = PyLong_FromUnsignedLongLong(number), *found = key ? PyDict_GetItemWithError(dict, key) : NULL;
    if (!key) PyErr_Clear();
    Py_XDECREF(key);
    return found;
}

int enter_in(PyObject *dict, Slot number, PyObject *value) {
    PyObject *key = PyLong_FromUnsignedLongLong(number);
    int status = !key ? -1 : value ? PyDict_SetItem(dict, key, value) : PyDict_DelItem(dict, key);
    Py_XDECREF(key);
    return status;
}

static int note_field(PyObject *links, Slot field, Slot word) {
    PyObject *value = PyLong_FromUnsignedLongLong(word);
    int status = value ? enter_in(PyDict_GetItemWithError(links, Py_None), field, value) : -1;
    Py_XDECREF(value);
    return status;
}

int add_book(PyObject *kept, Owner *link) {
    Owner *book = owner_new(0, Py_None, 0, LINK);
    PyObject *links = book ? Py_BuildValue("{O{}}", Py_None) : NULL;
    if (!links) return Py_XDECREF(book), -1;
    Py_SETREF(book->kept_items, links);
    owner_track(book);
    book->keepers = 1;
    int status = link ? enter_in(links, link->address, (PyObject *)link) : 0;
    if (!status && link && link->size) status = note_field(links, link->size, link->address);
    if (!status) status = PyDict_SetDefault(kept, Py_None, (PyObject *)book) ? 0 : -1;
    if (status || PyDict_GetItemWithError(kept, Py_None) != (PyObject *)book) book->keepers = 0, PyDict_Clear(links);
    Py_DECREF(book);
    return status;
}

static PyObject *open_book(Owner *holder) {
    if (links_of(holder)) return links_of(holder);
    if (owner_ensure_dict(holder) < 0 || (!links_of(holder) && add_book(holder->kept_items, NULL) < 0)) return NULL;
    return links_of(holder);
}

Owner *link_at(const Owner *holder, Slot word) {
    Owner *lone = lone_link(holder);
    if (lone) return lone->address == word ? lone : NULL;
    return links_of(holder) ? (Owner *)lookup(links_of(holder), word) : NULL;
}

// Gives the holder's links, if they are few, and otherwise none.
static int few_links(const Owner *holder, Owner *found[FEW]) {
    PyObject *links = links_of(holder), *key, *link;
    int count = 0;
    if (lone_link(holder)) found[count++] = lone_link(holder);
    for (Py_ssize_t at = 0; links && PyDict_GET_SIZE(links) <= FEW + 1 && PyDict_Next(links, &at, &key, &link);) {
        if (key != Py_None) found[count++] = (Owner *)link;
    }
    return count;
}

// ---- Links ----

static bool next_item(const Owner *link, Py_ssize_t *at, PyObject **item) {
    if (PyDict_Check(link->kept_items)) return PyDict_Next(link->kept_items, at, NULL, item);
    return *item = link->kept_items, *item != Py_None && !(*at)++;
}

static Owner *target_of(const Owner *link, Slot address, Slot size) {
    PyObject *item;
    for (Py_ssize_t at = 0; next_item(link, &at, &item);) {
        Owner *owner = is_owner(item) ? (Owner *)item : NULL;
        if (owner && owner->watch.size && owner_covers(owner, address, size) && is_alive(owner)) return owner;
    }
    return NULL;
}

bool is_exact(const Owner *link) { return target_of(link, link->address, 0); }

int add_link(Owner *holder, Owner *link, Slot word, Slot field) {
    link->address = word;
    link->size = field;
    link->retained = link->keepers = 1;
    if (holder->kept_items == Py_None) {
        Py_SETREF(holder->kept_items, (PyObject *)link);
        return owner_track(holder), 0;
    }
    PyObject *links = open_book(holder);
    int status = links ? enter_in(links, word, (PyObject *)link) : -1;
    if (status) link->keepers = 0;
    else if (field) status = note_field(links, field, word);
    Py_DECREF(link);
    return status;
}

static int copy_link(Owner *holder, Owner *original, Slot field) {
    if (link_at(holder, original->address)) {
        // A second pointer with the same word: neither may end the link.
        link_at(holder, original->address)->retained += 1;
        return 0;
    }
    Py_INCREF(original);
    Owner *link = owner_new(0, Py_None, 0, LINK);
    PyObject *item;
    for (Py_ssize_t at = 0; link && next_item(original, &at, &item);) {
        if (owner_keep_alone(link, item) < 0) Py_CLEAR(link);
    }
    int status = link ? add_link(holder, link, original->address, field) : -1;
    Py_DECREF(original);
    return status;
}

// ---- Reading ----

Owner *linked_lender(Owner *source, Slot address, Slot size, bool *is_target) {
    Owner *all[1 + FEW], *links[FEW];
    int count = 0;
    all[count++] = source;
    EACH_HOLDER (holder, source) {
        if (holder->kept_items == Py_None) continue;
        Owner *exact = link_at(holder, address);
        int few = exact ? (links[0] = exact, 1) : few_links(holder, links);
        for (int i = 0; i < few; ++i) {
            Owner *target = target_of(links[i], address, size);
            if (target) return *is_target = true, (Owner *)Py_NewRef(target);
            if (exact && count > FEW) count = FEW;
            if ((exact || !is_exact(links[i])) && count <= FEW) all[count++] = links[i];
        }
    }
    *is_target = false;
    for (int i = 0; i < count; ++i) Py_INCREF(all[i]);
    Owner *lender = owner_joint(all, count);
    for (int i = 0; i < count; ++i) Py_DECREF(all[i]);
    return lender;
}

static bool is_needed(const Owner *link, const Slot *words, Py_ssize_t count) {
    bool is_inside = false;
    for (Py_ssize_t i = 0; i < count; ++i) {
        if (words[i] == link->address) return false;  // it has been taken already
        is_inside = is_inside || target_of(link, words[i], 0);
    }
    return is_inside || !is_exact(link);
}

int take_links(Owner *taker, Owner *source, Slot address, Slot size) {
    const Slot *words = (const Slot *)address;
    Py_ssize_t count = address % sizeof(Slot) ? 0 : Py_MIN(size, LARGEST_SCANNED) / sizeof(Slot);
    EACH_HOLDER (holder, source) {
        if (holder == taker || !has_links(holder)) continue;
        for (Py_ssize_t i = 0; i < count; ++i) {
            Owner *link = words[i] ? link_at(holder, words[i]) : NULL;
            if (link && copy_link(taker, link, (Slot)&words[i]) < 0) return -1;
        }
        Owner *links[FEW];
        int status = 0, few = taker->kind == BORROWED ? 0 : few_links(holder, links);
        for (int i = 0; i < few; ++i) Py_INCREF(links[i]);
        for (int i = 0; !status && i < few; ++i)
            status = is_needed(links[i], words, count) ? copy_link(taker, links[i], 0) : 0;
        for (int i = 0; i < few; ++i) Py_DECREF(links[i]);
        if (status) return -1;
    }
    return 0;
}

// ---- Overwriting a field ----

static bool has_word(const Owner *holder, Slot word) {
    const Slot *words = (const Slot *)holder->watch.address;
    for (Slot i = 0; i < Py_MIN(holder->watch.size, LARGEST_SCANNED) / sizeof(Slot); ++i) {
        if (words[i] == word) return true;
    }
    return false;
}

static Owner *link_of_field(const Owner *holder, Slot field) {
    Owner *lone = lone_link(holder);
    if (lone) return (Slot)lone->size == field ? lone : NULL;
    PyObject *links = links_of(holder), *word = links ? lookup(PyDict_GetItemWithError(links, Py_None), field) : NULL;
    return word ? (Owner *)PyDict_GetItemWithError(links, word) : NULL;
}

// Takes a field's use from its link. Gives the reference to the link if that ends it, and else None.
static PyObject *leave_field(Owner *holder, Owner *link, Slot field) {
    PyObject *links = links_of(holder), *uses = links ? PyDict_GetItemWithError(links, Py_None) : NULL;
    if (uses && enter_in(uses, field, NULL) < 0) return NULL;
    link->size = 0;
    if (--link->retained) return Py_NewRef(Py_None);
    Py_INCREF(link);
    link->keepers -= 1;
    if (!links) Py_SETREF(holder->kept_items, Py_NewRef(Py_None));
    else if (enter_in(links, link->address, NULL) < 0) Py_CLEAR(link);
    return (PyObject *)link;
}

int relink_field(Owner *holder, Slot field, PyObject *item) {
    Slot word = *(const Slot *)field;
    Owner *former = link_of_field(holder, field), *link = former && former->address == word ? former : NULL;
    if (link && (link->kept_items == item || (item && linked_item(holder, word) == item))) return true;
    if (link) return item && is_owner(item) && is_exact(link) && target_of(link, word, 0) == (Owner *)item;
    bool is_simple = !root_count(holder) && !(item && is_owner(item) && root_count((Owner *)item));
    PyObject *links = links_of(holder);
    if (!is_simple || (former && has_word(holder, former->address)) || link_at(holder, word)) return false;
    // A snapshot would have to go too.
    if (links && (is_linking() || PyDict_GetItemWithError(PyDict_GetItemWithError(links, Py_None), Py_Ellipsis)))
        return false;
    if (word && item && item != (PyObject *)holder && item != (PyObject *)unowned_owner) {
        if (!(link = owner_new(0, Py_None, 0, LINK))) return -1;
        if (owner_keep_alone(link, item) < 0) return Py_DECREF(link), -1;
        former = link_of_field(holder, field);  // An allocation may have run any code.
    }
    PyObject *ended = former ? leave_field(holder, former, field) : Py_NewRef(Py_None);
    if (!ended) return Py_XDECREF(link), -1;
    int status = link ? add_link(holder, link, word, field) : 0;
    Py_DECREF(ended);
    return status < 0 ? -1 : true;
}

int pin_links(Owner *holder) {
    if (lone_link(holder)) lone_link(holder)->size = 0;
    PyObject *links = links_of(holder), *uses = links ? PyDict_GetItemWithError(links, Py_None) : NULL;
    if (!uses || !PyDict_GET_SIZE(uses)) return 0;
    PyObject *done = call_linking("pin", "(O)", holder);
    Py_XDECREF(done);
    return done ? 0 : -1;
}

PyObject *linked_item(Owner *source, Slot word) {
    EACH_HOLDER (holder, source) {
        Owner *link = link_at(holder, word);
        PyObject *item, *other;
        Py_ssize_t at = 0;
        if (link) return next_item(link, &at, &item) && !next_item(link, &at, &other) ? item : NULL;
    }
    return NULL;
}

// ---- Python's part ----

static PyObject *module, *at_work;

bool is_linking(void) { return at_work && Py_SIZE(at_work); }

PyObject *call_linking(const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    PyObject *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    if (arguments && !module) module = PyImport_ImportModule("cxxmirror._core.linking");
    if (arguments && module && !at_work) at_work = PyObject_GetAttrString(module, "at_work");
    PyObject *function = arguments && at_work ? PyObject_GetAttrString(module, name) : NULL;
    PyObject *result = function ? PyObject_Call(function, arguments, NULL) : NULL;
    Py_XDECREF(function);
    Py_XDECREF(arguments);
    return result;
}
