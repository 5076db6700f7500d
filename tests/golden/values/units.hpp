#pragma once
#include <cstddef>
#include <optional>
#include <string>

namespace units {

class Label {
public:
    Label(const char* text, std::size_t size) : text_(text, size) {}
    const char* data() const { return text_.data(); }
    std::size_t size() const { return text_.size(); }

private:
    std::string text_;
};

template <class T> class Maybe {
public:
    Maybe() = default;
    Maybe(T value) : value_(value) {}
    bool has_value() const { return value_.has_value(); }
    const T& operator*() const { return *value_; }

private:
    std::optional<T> value_;
};

template <class T> class Slice {
public:
    Slice(const T* data, std::size_t size) : data_(data), size_(size) {}
    const T* data() const { return data_; }
    std::size_t size() const { return size_; }
    const T* begin() const { return data_; }
    const T* end() const { return data_ + size_; }

private:
    const T* data_;
    std::size_t size_;
};

struct Metres { double value; };
struct Percent { int value; };

inline Label same_label(const Label& label) { return label; }
inline std::string shout(const std::string& text) { return text + "!"; }
inline std::size_t lengths(std::wstring a, std::u16string b, std::u32string c, std::string d) {
    return a.size() * 1000 + b.size() * 100 + c.size() * 10 + d.size();
}
inline Maybe<int> half(Maybe<int> n) { return n.has_value() && *n % 2 == 0 ? Maybe<int>(*n / 2) : Maybe<int>(); }
inline int total(Slice<int> numbers) { int sum = 0; for (int each : numbers) sum += each; return sum; }

inline Metres doubled(Metres length) { return {length.value * 2}; }
inline Percent rest(Percent part) { return {100 - part.value}; }

inline void divide(int a, int b, int* quotient, int& remainder) { *quotient = a / b; remainder = a % b; }
inline int sum(const int* data, std::size_t count) { return total({data, count}); }
inline int digit(int index, int base = 10) { return index % base; }

}  // namespace units
