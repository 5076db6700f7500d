// What reshaping.hpp does, for any type of element.
#include "reshaping.hpp"

#include <cstring>

namespace cxxmirror {
namespace {

// As the standard library lays them out. A holder has its index, or whether it has a value, just after the value.
struct VectorLayout {
    Slot begin, end;
};
struct DequeLayout {
    Slot blocks, block_count;
    struct {
        Slot at, first, last;
        const Slot* block;
    } begin, end;
};

}  // namespace

// The elements that are held, as they were before the call.
struct Reshaping::Copies {
    std::vector<Slot> addresses;
    std::string bytes;
};

void Reshaping::note(Member member) {
    member_ = member;
    container_ += member.offset;
    copies_ = nullptr;
    footing_.stand_on(container_, CXX_FIXED);
    if (member.layout == kVector) {
        const auto& vector = *address<VectorLayout>(container_);
        before_[0] = vector.begin;
        before_[1] = vector.end;
        copy_held(vector.begin, vector.end);
    } else if (member.layout == kDeque) {
        const auto& [blocks, block_count, begin, end] = *address<DequeLayout>(container_);
        for (const Slot* block = begin.block; member.compares && block <= end.block; ++block) {
            copy_held(block == begin.block ? begin.at : *block, block == end.block ? end.at : *block + end.last - end.first);
        }
    } else {
        before_[0] = *address<unsigned char>(container_ + member.size);
        copy_held(container_, container_ + member.size);
    }
}

void Reshaping::copy_held(Slot start, Slot end) {
    const std::size_t size = member_.size;
    if (!member_.compares || !is_held({start, end - start})) return;
    if (!copies_) copies_ = new Copies;
    for (Slot element : held_elements(start, end - start, size)) {
        copies_->addresses.push_back(element);
        copies_->bytes.append(address<char>(element), size);
    }
}

void Reshaping::end_within(Slot start, Slot end) noexcept {
    if (start < end && take_out({start, end - start, member_.size})) end_taken();
}

void Reshaping::review() noexcept {
    if (footing_.is_lost()) return delete copies_;
    const std::size_t size = member_.size;
    const auto is_changed = [&](std::size_t i) {
        return std::memcmp(address<char>(copies_->addresses[i]), copies_->bytes.data() + i * size, size);
    };
    if (member_.layout == kVector) {
        const auto& vector = *address<VectorLayout>(container_);
        if (vector.begin == before_[0]) end_within(vector.end, before_[1]);
        else delete std::exchange(copies_, nullptr);
    } else if (member_.layout == kDeque) {
        const auto& [blocks, block_count, begin, end] = *address<DequeLayout>(container_);
        // One that the call has destroyed may hold anything.
        const Slot most = size + 512;
        if (begin.at - begin.first < most) end_within(begin.first, begin.at);
        if (end.last - end.at < most) end_within(end.at, end.last);
    } else if (before_[0] != *address<unsigned char>(container_ + size)) {
        end_within(container_, container_ + size);
    }
    // One that has ended is no longer held, and its memory is not read.
    for (std::size_t i = 0; copies_ && i < copies_->addresses.size(); ++i) {
        const Slot element = copies_->addresses[i];
        if (!held_elements(element, size, size).empty() && is_changed(i)) end_within(element, element + size);
    }
    delete copies_;
}

}  // namespace cxxmirror
