#pragma once
#include <cstddef>
#include <string_view>
#include <vector>

#include "item.hpp"

namespace python_style {

struct Token { std::string_view text; };
inline bool lex(std::string_view source, Token& token) { return token.text = source, true; }
struct Lexer {
    bool next(Token& token) const { return token.text = source.name, true; }
    Item source{"held by the lexer"};
};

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

struct Caption {
    Caption& titled(const char* given) { return text = given, *this; }
    bool setText(const char* given) { return text = given; }
    const char* text = "";
};

}  // namespace python_style
