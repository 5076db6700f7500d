// Ends the elements that Python holds and that a call destroys or shifts in place, where nothing is freed.
#pragma once

#include "changes.hpp"
#include "footing.hpp"

namespace cxxmirror {

enum MemberLayout { kVector, kDeque, kHolder };

// A container inside an object. It may be private, so it goes by offset. With `compares`, the call changes no element
// itself, so one whose bytes change has become another.
struct Member {
    MemberLayout layout;
    std::size_t offset, size;
    bool compares;
};

// It is made before the call, and does its work as it ends. Both need the GIL.
class CXXMIRROR_LOCAL Reshaping : Change {
public:
    Reshaping(Slot object, Member member) : Change(0), container_(is_watched() && host.watcher->sees_frees ? object : 0) {
        if (container_) note(member);
    }
    ~Reshaping() { if (container_) review(); }

private:
    struct Copies;

    void note(Member member);
    void copy_held(Slot start, Slot end);
    void end_changed(Extent run, const char* before) noexcept;
    void review() noexcept;
    void end_within(Slot start, Slot end) noexcept;

    Slot container_;
    Footing footing_;  // the call may free the container itself
    Member member_;
    Slot before_[2];
    Copies* copies_;
};

}  // namespace cxxmirror
