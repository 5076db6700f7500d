// Arrays with dimensions. A preset's adapter says where a class has its elements, and this does the rest.
//
// Record and box: data, dtype, flags, owner, number of dimensions, shape, strides. Strides count elements.
// On the way in the owner is a Python object. On the way out it is a node, or null.
#pragma once

#include <pthread.h>

#include <cstring>
#include <memory>

#include "callbacks.hpp"

namespace cxxmirror {

enum Layout { kAnyStrides, kStrided, kByRows, kByColumns, kCOrder, kFortranOrder };
constexpr long kAnyLength = -1;

// Whether NumPy has a dtype for it.
template <class T, class = void> constexpr bool is_element = std::is_arithmetic_v<T>;
template <class T> constexpr bool is_element<T, std::void_t<decltype(std::declval<T>().imag())>> =
    std::is_floating_point_v<typename T::value_type> && sizeof(T) == 2 * sizeof(typename T::value_type);

// Whose the elements are: the object's, shared by its copies, or something else's.
enum class Memory { kOwned, kShared, kViewed };

// An array that Python gives.
template <class T> struct Array {
    explicit Array(Slot slot)
        : data(address<T>(record(slot)[0])), dtype(record(slot)[1]), read_only(record(slot)[2]),
          dimensions(record(slot)[4]), shape(address<const long>(slot) + 5), strides(shape + dimensions),
          owner_((Boxed)record(slot)[3]) {}

    // Keeps the elements for as long as it lasts, on any thread.
    Handle owner() const { return Handle::under_lock(owner_); }

    T* data;
    int dtype;
    bool read_only;
    int dimensions;
    const long *shape, *strides;

private:
    Boxed owner_;
};

// A shape, or strides.
struct Sizes {
    static constexpr int kMost = 33;

    Sizes() {}
    template <class... N> Sizes(N... sizes) { (add(long(sizes)), ...); }
    Sizes(const Sizes& other) : count(other.count) { for (int i = 0; i < count; ++i) values[i] = other.values[i]; }
    void add(long size) {
        if (count == kMost) refuse("ValueError", "the array has too many dimensions");
        values[count++] = size;
    }

    int count = 0;
    long values[kMost];
};

// Where an object has its elements. With no strides they are in C order.
struct Strided {
    const void* data;
    long item_size;
    Sizes shape, strides;
    int dtype;
    bool read_only;
};

namespace arrays {

enum : Slot { kReadOnly = 1, kBorrowed = 2 };

template <long... Size> long item_size(int dtype) {
    constexpr long sizes[] = {Size...};
    if (unsigned(dtype) >= sizeof...(Size)) refuse("TypeError", "the array has a dtype that its adapter does not list");
    return sizes[dtype];
}

inline long make_contiguous(Strided& array, bool is_fortran = false) {
    long size = 1;
    array.strides.count = array.shape.count;
    for (int i = 0; i < array.shape.count; ++i) {
        const int axis = is_fortran ? i : array.shape.count - 1 - i;
        array.strides.values[axis] = size;
        size *= array.shape.values[axis];
    }
    return size;
}

template <class A> Strided strided(typename A::Target& value) {
    Strided array = A::describe(value);
    if (!array.strides.count) make_contiguous(array);
    return array;
}

struct Axis {
    long length, to, from;  // the strides are in bytes
};

template <long Size> void copy_plane(char* to, const char* from, Axis inner, Axis outer, long size = Size) {
    // In bands, so that a transposition finds its source in the cache.
    const long band = __builtin_labs(outer.from) < __builtin_labs(inner.from) ? 64 : inner.length;
    for (long start = 0; start < inner.length; start += band) {
        const long end = start + band < inner.length ? start + band : inner.length;
        for (long j = 0; j < outer.length; ++j) {
            char* target = to + j * outer.to + start * inner.to;
            const char* source = from + j * outer.from + start * inner.from;
            for (long i = start; i < end; ++i, target += inner.to, source += inner.from) {
                std::memcpy(target, source, Size ? Size : size);
            }
        }
    }
}

// The innermost axis is first.
inline void copy_axes(char* to, const char* from, const Axis* axes, int count, long size) {
    if (count > 2) {
        const Axis outer = axes[count - 1];
        for (long i = 0; i < outer.length; ++i) copy_axes(to + i * outer.to, from + i * outer.from, axes, count - 1, size);
        return;
    }
    const Axis inner = count ? axes[0] : Axis{1, 0, 0}, outer = count > 1 ? axes[1] : Axis{1, 0, 0};
    if (size == 8) copy_plane<8>(to, from, inner, outer);
    else if (size == 4) copy_plane<4>(to, from, inner, outer);
    else copy_plane<0>(to, from, inner, outer, size);
}

// From memory of the same shape.
__attribute__((noinline)) inline void copy(const Strided& to, const void* from, const long* strides) {
    Axis axes[Sizes::kMost];
    int count = 0, first = 0;
    long size = to.item_size;
    for (int i = 0; i < to.shape.count; ++i) {
        const Axis axis{to.shape.values[i], to.strides.values[i] * size, strides[i] * size};
        if (!axis.length) return;
        if (axis.length == 1) continue;
        int at = count++;
        for (; at && __builtin_labs(axes[at - 1].to) > __builtin_labs(axis.to); --at) axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    while (first < count && axes[first].to == size && axes[first].from == size) size *= axes[first++].length;
    if (first == count) std::memcpy((void*)to.data, from, size);
    else copy_axes((char*)to.data, (const char*)from, axes + first, count - first, size);
}

// Gives an object that was made for it the elements of a Python array.
inline void fill(const Strided& made, const Array<const void>& given) {
    bool fits = made.shape.count == given.dimensions;
    for (int i = 0; fits && i < given.dimensions; ++i) fits = made.shape.values[i] == given.shape[i];
    if (!fits) refuse("TypeError", "C++ cannot make an object of the array's shape");
    copy(made, given.data, given.strides);
}

// Bytes that an array and a callback's loan may both need.
struct Block : Node {
    explicit Block(long size) : Node{end, this}, bytes(new char[size]) {}
    ~Block() { delete[] bytes; }
    static void end(Node* node) {
        if (!--static_cast<Block*>(node)->holders) delete static_cast<Block*>(node);
    }
    char* bytes;
    int holders = 1;  // guarded by the GIL
};

// Points the description at a copy of its elements.
inline Block* detach(Strided& array) {
    const Strided source = array;
    const bool is_fortran = array.shape.count > 1 && array.strides.values[0] == 1;
    Block* block = new Block(make_contiguous(array, is_fortran) * array.item_size);
    array.data = block->bytes;
    copy(array, source.data, source.strides.values);
    return block;
}

// `hidden` has a bit for each axis that Python is not shown while its length is one.
__attribute__((noinline)) inline Boxed boxed(const Strided& array, Node* owner, Slot flags, unsigned hidden) {
    Slot slots[5 + 2 * Sizes::kMost] = {};
    int count = 0;
    for (const Sizes* sizes : {&array.shape, &array.strides}) {
        for (int i = 0; i < sizes->count; ++i) {
            if (!(Slot(hidden) >> i & 1) || array.shape.values[i] != 1) slots[5 + count++] = sizes->values[i];
        }
    }
    slots[0] = Slot(array.data), slots[1] = array.dtype, slots[2] = flags | array.read_only;
    slots[3] = Slot(owner), slots[4] = count / 2;
    return host.from_bytes(reinterpret_cast<const char*>(slots), (5 + count) * sizeof(Slot));
}

// A node whose end keeps the GIL: freeing an array waits for no thread.
template <class T, class V> Held<T>* hold(V&& value) {
    auto* held = new Held<T>(static_cast<V&&>(value));
    held->set_harmless(true);
    return held;
}

// Stands for an array of Python's while a call works on it, and might hand it on to a callback.
class Lending {
public:
    explicit Lending(Slot slot) : array_(slot), next_(std::exchange(first_, this)) {}
    Lending(const Lending&) = delete;
    ~Lending() {
        Lending** link = &first_;
        while (*link != this) link = &(*link)->next_;
        *link = next_;
    }

    // What keeps this memory, if it is in such an array.
    static Node* owner_of(const Strided& part) {
        for (const Lending* each = first_; each; each = each->next_) {
            const Array<const char>& whole = each->array_;
            long last = 0;
            for (int i = 0; i < whole.dimensions; ++i) last += (whole.shape[i] - 1) * whole.strides[i];
            if (Slot(part.data) - Slot(whole.data) <= Slot(last * part.item_size)) return hold<Handle>(whole.owner());
        }
        return nullptr;
    }

private:
    CXXMIRROR_LOCAL static inline Lending* first_;  // guarded by the GIL
    Array<const char> array_;
    Lending* next_;
};

inline bool is_on_this_stack(const void* data) {
    static thread_local Slot start, size;
    if (pthread_attr_t attributes; !size && !pthread_getattr_np(pthread_self(), &attributes)) {
        void* lowest;
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
        start = Slot(lowest);
    }
    return Slot(data) - start < size;
}

// A copy that a callback writes to, in place of memory that nothing could keep for it.
struct CopiedBack : Loans::Loan {
    explicit CopiedBack(Strided& array) : Loan{end}, original(array), block(detach(array)), lent(array) {
        block->holders += 1;
    }
    static void end(Loan* loan) {
        const std::unique_ptr<CopiedBack> self(static_cast<CopiedBack*>(loan));
        copy(self->original, self->lent.data, self->lent.strides.values);
        Block::end(self->block);
    }
    Strided original;
    Block* block;
    Strided lent;
};

// Memory that stays where it is. A callback may keep its argument, so it sees only what a pin can keep in turn.
__attribute__((noinline)) inline Boxed borrowed(Strided array, unsigned hidden) {
    Loans* loans = Loans::open();
    if (!loans) return boxed(array, nullptr, kBorrowed, hidden);
    if (array.read_only) return boxed(array, detach(array), 0, hidden);
    if (Node* owner = Lending::owner_of(array)) return boxed(array, owner, 0, hidden);
    if (loans->has_python_caller && !is_on_this_stack(array.data)) return boxed(array, nullptr, kBorrowed, hidden);
    auto* loan = new CopiedBack(array);
    loans->add(loan);
    return boxed(array, loan->block, 0, hidden);
}

// `A` is the adapter. A value that `IsLent` stays where it is stored, and any other is given away.
template <class A, Memory Kind, bool IsLent, bool IsConst, unsigned Hidden, class V> Boxed box(V&& value) {
    using Target = typename A::Target;
    Target& object = const_cast<Target&>(value);
    constexpr bool is_stored = IsLent && std::is_lvalue_reference_v<V>;
    if constexpr (Kind == Memory::kOwned && !is_stored) {
        auto* held = hold<Target>(static_cast<V&&>(value));
        // A write to a copy of what is stored would be lost.
        return boxed(strided<A>(held->value), held, IsLent ? Slot(kReadOnly) : 0, Hidden);
    } else {
        Strided array = strided<A>(object);
        array.read_only |= IsConst;
        if constexpr (Kind == Memory::kShared) {
            // A callback that keeps a const one must not see the next frame in it.
            if (!A::is_fleeting(object) && !(array.read_only && Loans::open())) {
                return boxed(array, hold<Target>(object), IsLent && !Loans::open() ? Slot(kBorrowed) : 0, Hidden);
            }
        }
        if (!IsLent && !Loans::open() && A::is_fleeting(object)) return boxed(array, detach(array), 0, Hidden);
        return borrowed(array, Hidden);
    }
}

}  // namespace arrays
}  // namespace cxxmirror
