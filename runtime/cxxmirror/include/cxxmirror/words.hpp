// Listing the pointers in a value, which the runtime calls its words, so that it keeps only what they point at.
// Each reader has `count`, for how many a value has at most, and `read`.
#pragma once

#include "core.hpp"

namespace cxxmirror {

using Words = std::vector<Slot>;

// Pointers that lie in the value itself, at these offsets.
template <std::size_t... Offsets> struct WordsAt {
    static constexpr std::size_t each = sizeof...(Offsets);
    template <class T> static std::size_t count(const T&) { return each; }
    template <class T> static void read([[maybe_unused]] const T& value, [[maybe_unused]] Words& words) {
        (words.push_back(at(__builtin_addressof(value), Offsets)), ...);
    }
    static Slot at(const void* value, std::size_t offset) {
        Slot word;
        __builtin_memcpy(&word, static_cast<const char*>(value) + offset, sizeof word);
        return word;
    }
};

struct WordOfView {
    static constexpr std::size_t each = 1;
    template <class T> static std::size_t count(const T&) { return each; }
    template <class T> static void read(const T& view, Words& words) { words.push_back(Slot(view.data())); }
};

template <class First, class Second> struct WordsOfPair {
    static constexpr std::size_t each = First::each + Second::each;
    template <class T> static std::size_t count(const T&) { return each; }
    template <class T> static void read(const T& pair, Words& words) {
        First::read(pair.first, words);
        Second::read(pair.second, words);
    }
};

template <class Element> struct WordsOfEach {
    template <class T> static std::size_t count(const T& container) { return container.size() * Element::each; }
    template <class T> static void read(const T& container, Words& words) {
        for (const auto& element : container) Element::read(element, words);
    }
};

template <class Element> struct WordsOfOptional {
    template <class T> static std::size_t count(const T& optional) { return optional.has_value() * Element::each; }
    template <class T> static void read(const T& optional, Words& words) {
        if (optional.has_value()) Element::read(*optional, words);
    }
};

inline Slot box_words(const Words& words) {
    const char* bytes = words.empty() ? "" : reinterpret_cast<const char*>(words.data());
    return Slot(checked(host.from_bytes(bytes, words.size() * sizeof(Slot))));
}

// The words of some arguments, as bytes.
template <class... Readers, class... T> Slot survey(const T&... values) {
    Words words;
    (Readers::read(values, words), ...);
    return box_words(words);
}

// Whether Python holds this element, or a part of it.
template <class T> bool is_held(const T* element) {
    CxxWatch* found = nullptr;
    if (element && host.watcher->movable) host.watcher->lift(Slot(element), sizeof(T), sizeof(T), &found);
    const bool has_any = found;
    while (found) host.watcher->add(found);
    return has_any;
}

template <class C> bool has_held(const C& sequence) {
    for (const auto& element : sequence) {
        if (cxxmirror::is_held(__builtin_addressof(element))) return true;
    }
    return false;
}

// The word that stands for a held element which the call gives other pointers, unknown to its wrapper.
struct WordIfHeld {
    static void read(bool is_held, Words& words) { if (is_held) words.push_back(1); }
};

// The words of a container, or only their number if that is more than `most`.
template <class Reader, class T> Slot trace(const T& value, std::size_t most) {
    const std::size_t count = Reader::count(value);
    return count > most ? Slot(checked(host.from_unsigned(count))) : survey<Reader>(value);
}

}  // namespace cxxmirror
