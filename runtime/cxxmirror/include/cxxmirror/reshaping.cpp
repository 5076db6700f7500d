// What reshaping.hpp does, for any type of element.
#include "reshaping.hpp"

#include <cstring>

#include "deque_layout.hpp"

namespace cxxmirror {
namespace {

// As the standard library lays them out. A holder has its index, or whether it has a value, just after the value.
struct VectorLayout {
    Slot begin, end, room;
};

}  // namespace

// The runs of elements that have a held one, as they were before the call.
struct Reshaping::Copies {
    std::vector<Extent> runs;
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
        const auto copy = [this](Slot start, Slot end) { copy_held(start, end); };
        if (member.compares) address<DequeLayout>(container_)->each_run(member.size, copy);
    } else {
        before_[0] = *address<unsigned char>(container_ + member.size);
        copy_held(container_, container_ + member.size);
    }
}

// It halves the range, so a long container with few held elements costs little.
void Reshaping::copy_held(Slot start, Slot end) {
    constexpr Slot kLongestRun = 2048;
    const Slot bytes = end - start, half = bytes / member_.size / 2 * member_.size;
    if (!member_.compares || !is_held({start, bytes})) return;
    if (bytes > kLongestRun && half) return copy_held(start, start + half), copy_held(start + half, end);
    if (!copies_) copies_ = new Copies;
    copies_->runs.push_back({start, bytes});
    copies_->bytes.append(address<char>(start), bytes);
}

void Reshaping::end_changed(Extent run, const char* before) noexcept {
    const std::size_t size = member_.size;
    // A deque may have freed the block, and then no element in it is held.
    if (member_.layout == kDeque && !has_held_element(run.start, run.size, size)) return;
    if (!std::memcmp(address<char>(run.start), before, run.size)) return;
    for (Slot at = 0; at < run.size; at += size) {
        if (std::memcmp(address<char>(run.start + at), before + at, size)) end_within(run.start + at, run.start + at + size);
    }
}

void Reshaping::end_within(Slot start, Slot end) noexcept {
    if (start < end && take_out({start, end - start, member_.size})) end_taken();
}

void Reshaping::review() noexcept {
    if (footing_.is_lost()) return delete copies_;
    const std::size_t size = member_.size;
    if (member_.layout == kVector) {
        const auto& vector = *address<VectorLayout>(container_);
        if (vector.begin == before_[0]) end_within(vector.end, before_[1]);
        // Another buffer may have come to lie where the old one was, but the elements that were in that have ended.
        if (vector.begin != before_[0] || vector.room < before_[1]) delete std::exchange(copies_, nullptr);
    } else if (member_.layout == kDeque) {
        address<DequeLayout>(container_)->each_gap(size, [this](Slot start, Slot end) { end_within(start, end); });
    } else if (before_[0] != *address<unsigned char>(container_ + size)) {
        end_within(container_, container_ + size);
    }
    for (std::size_t i = 0, at = 0; copies_ && i < copies_->runs.size(); at += copies_->runs[i++].size) {
        end_changed(copies_->runs[i], copies_->bytes.data() + at);
    }
    delete copies_;
}

}  // namespace cxxmirror
