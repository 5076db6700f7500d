// Habits of older libraries, and ways of storing an argument that a signature only hints at.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace idioms {

struct Handle {
    using SafeBool = void (*)(Handle***);
    const int* target = nullptr;
    operator SafeBool() const { return target ? [](Handle***) {} : SafeBool(); }
    int read() const { return *target; }
};

class Matches {
public:
    void add(Handle handle) { handles_.push_back(handle); }
    const Handle* begin() const { return handles_.data(); }
    const Handle* end() const { return handles_.data() + handles_.size(); }
private:
    std::vector<Handle> handles_;
};

struct Document {
    static inline int alive = 0;
    Document() { ++alive; }
    ~Document() { --alive; }
    Handle root() const { return {&value}; }
    Matches select() const { Matches found; found.add(root()); return found; }
    int value = 7;
};

struct Observer { virtual ~Observer() = default; virtual int seen() { return 1; } };
class Subject {
public:
    void attach(Observer& observer) { observer_ = &observer; }
    int fire() { return observer_->seen(); }
private:
    Observer* observer_ = nullptr;
};

class Slice {
public:
    void set(std::string_view text) { text_ = text; }
    const char* data() const { return text_.data(); }
    std::size_t size() const { return text_.size() / 2; }
private:
    std::string_view text_;
};

struct Table {
    int operator[](const std::string&) const { return 1; }
    bool contains(const std::string& key) const { return key == "a"; }
    const int* begin() const { return nullptr; }
    const int* end() const { return nullptr; }
};

inline void binary(std::string& out) { out = "\xc3\xa9\xff"; }

}  // namespace idioms
