// A watch of the shim's own, which tells whether the memory that it stands on is still there.
#pragma once

#include "core.hpp"

namespace cxxmirror {

class Footing {
public:
    Footing() = default;
    Footing(const Footing&) = delete;
    ~Footing() { leave(); }

    // Its size is zero. One that is movable is lost when Python removes the element that it stands on.
    void stand_on(Slot address, int role) {
        if (!std::exchange(is_standing_, true)) watch_ = {};
        watch_.address = address;
        watch_.role = role;
        watch_.ending = CXX_NOT_ENDED;
        host.watcher->add(&watch_);
    }
    void leave() { if (std::exchange(is_standing_, false)) host.watcher->forget(&watch_); }
    bool is_lost() const { return is_standing_ && (watch_.ending || watch_.shift); }

private:
    CxxWatch watch_;
    bool is_standing_ = false;
};

}  // namespace cxxmirror
