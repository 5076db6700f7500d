// Which class an object really has, so that a thunk can tell whether a virtual call stays in sight.
//
// Classes go by name. `typeid` would need a symbol that their library may hide, or may have been built without.
#pragma once

#include "core.hpp"

namespace cxxmirror {

using TypeName = std::uint64_t;

// Spaces do not count, as compilers differ in them.
constexpr TypeName named(const char* name, std::size_t length = -1) {
    TypeName hash = 0xcbf29ce484222325;
    for (; length-- && *name; ++name) {
        if (*name != ' ') hash = (hash ^ static_cast<unsigned char>(*name)) * 0x100000001b3;
    }
    return hash;
}

// Needs the GIL. A Python subclass counts as its C++ base, and the block of a `make_shared` as the object in it.
CXXMIRROR_LOCAL TypeName dynamic_type(const void* polymorphic) noexcept;

template <TypeName... Names> CXXMIRROR_LOCAL bool is_one_of(const void* polymorphic) {
    if (!polymorphic) return false;
    const TypeName found = dynamic_type(polymorphic);
    return ((found == Names) || ...);
}

}  // namespace cxxmirror
