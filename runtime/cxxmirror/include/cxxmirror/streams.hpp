// A standard stream on top of a Python file object. Only the shards that need it pay for <iostream>.
#pragma once

#include <istream>

#include "callbacks.hpp"

namespace cxxmirror {

// Python is called with the text to write, so nothing waits in a write buffer. A reader calls it with no text to get
// a block, and at its end with what it did not use.
class PythonBuffer : public std::streambuf {
public:
    explicit PythonBuffer(Boxed target) : target_(target) {}
    ~PythonBuffer() override {
        if (gptr() != egptr()) Reading::call({target_.get()}, 0, false, zero<std::string>, std::string(gptr(), egptr()));
    }

protected:
    int_type underflow() override {
        std::string next = Reading::call({target_.get()}, 0, true, zero<std::string>, std::string());
        if (next.empty()) return traits_type::eof();
        if (block_.size() > putback_) block_.erase(0, block_.size() - putback_);
        block_ += next;
        setg(block_.data(), block_.data() + block_.size() - next.size(), block_.data() + block_.size());
        return traits_type::to_int_type(next[0]);
    }
    std::streamsize xsputn(const char* data, std::streamsize size) override {
        Signature<void, Void, Text<std::string>>::call({target_.get()}, 0, true, zero<void>, std::string(data, size));
        return size;
    }
    int_type overflow(int_type next) override {
        char character = traits_type::to_char_type(next);
        if (next != traits_type::eof()) xsputn(&character, 1);
        return traits_type::not_eof(next);
    }
    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode) override {
        long long unread = egptr() - gptr();
        if (from == std::ios::cur && !offset) {  // `tellg` keeps what was read ahead
            long long position = seek(0, 1);
            return position < 0 ? -1 : position - unread;
        }
        long long position = from == std::ios::cur ? seek(offset - unread, 1) : seek(offset, 2 * (from == std::ios::end));
        if (position >= 0) block_.clear(), setg(nullptr, nullptr, nullptr);
        return position;
    }
    pos_type seekpos(pos_type position, std::ios::openmode mode) override { return seekoff(position, std::ios::beg, mode); }

private:
    // As Python's `seek`, or -1 for a file that has no positions in bytes.
    long long seek(long long offset, long long whence) {
        using Offset = Number<long long>;
        return Signature<long long, Offset, Offset, Offset>::call({target_.get()}, 1, true, zero<long long>, offset, whence);
    }

    using Reading = Signature<std::string, Text<std::string>, Text<std::string>>;
    static constexpr std::size_t putback_ = 64;

    Handle target_;
    std::string block_;
};

struct PythonStream : std::iostream {
    explicit PythonStream(Boxed target) : std::iostream(nullptr), buffer(target) {
        rdbuf(&buffer);
        exceptions(badbit);  // or the stream would swallow what Python raises
    }
    PythonBuffer buffer;
};

struct Stream {
    static std::iostream& load(Slot slot, Scratch* scratch) {
        return *scratch->keep(std::make_unique<PythonStream>((Boxed)slot));
    }
    static std::iostream* load_pointer(Slot slot, Scratch* scratch) {
        return slot ? &load(*record(slot), scratch) : nullptr;
    }
};

}  // namespace cxxmirror
