// The shim's half of a bond, which `_core/bonds.py` describes. Only support.cpp includes this.
#pragma once

#include "values.hpp"

namespace cxxmirror {
namespace {

// Python's share in an instance of one of its subclasses. It is empty while the instance is left to C++.
struct Anchor : SharedHolder {
    explicit Anchor(const std::shared_ptr<const void>& first)
        : SharedHolder(first), weak(first), keeper(std::get_deleter<Keeper>(first)), counts(counts_of(first)) {
        destroy = [](Node* node) { delete static_cast<Anchor*>(node); };
        set_harmless(true);
    }

    // The token is released when the last share goes, which may be now.
    void leave(Boxed token) {
        // While the interpreter shuts down, a handle releases nothing.
        if (host.is_running() || value.use_count() > 1) keeper->handle = Handle::under_lock(token);
        value.reset();
    }

    // Gives Python a share again after the last one has gone, so that the weak_ptrs to it go on.
    bool revive() {
        if (!counts) return false;
        __atomic_add_fetch(&counts->observers, 1, __ATOMIC_ACQ_REL);
        __atomic_add_fetch(&counts->owners, 1, __ATOMIC_ACQ_REL);
        value = weak.lock();
        __atomic_sub_fetch(&counts->owners, 1, __ATOMIC_ACQ_REL);
        return true;
    }

    std::weak_ptr<const void> weak;
    Keeper* keeper;
    SharedCounts* counts;
};

enum BondStep : Slot { kTie, kShare, kLeave, kRevive };

}  // namespace
}  // namespace cxxmirror

// Slots: the step, the anchor, and a token to leave. The first step takes a holder that `share` made instead.
extern "C" cxxmirror::Slot cxxmirror_bond(const cxxmirror::Slot* a) try {
    using namespace cxxmirror;
    if (a[0] == kTie) {
        const std::unique_ptr<SharedHolder> first(static_cast<SharedHolder*>(address<Node>(a[1])));
        return (Slot) static_cast<Node*>(new Anchor(first->value));
    }
    Anchor& anchor = *static_cast<Anchor*>(address<Node>(a[1]));
    if (a[0] == kRevive) return anchor.revive();
    if (a[0] == kLeave) return anchor.leave((Boxed)a[2]), 1;
    std::shared_ptr<const void> share = anchor.weak.lock();
    return share ? (Slot) static_cast<Node*>(new SharedHolder(std::move(share))) : 0;
} catch (...) { return cxxmirror::fail(); }
