// Storage for the converted results that C++ takes from Python by reference, by pointer or as a span.
//
// Each method of an object, and each callback, has its own. An equal result reuses its storage, and a different one
// gets new storage. The last few results are pinned, and older ones last until all of them together outgrow a budget.
// The GIL guards everything here.
#pragma once

#include <list>
#include <map>
#include <string_view>

#include "callbacks.hpp"
#include "digest.hpp"

namespace cxxmirror {

class CXXMIRROR_LOCAL Store : public Results::Part {
public:
    static constexpr std::size_t kPinned = 8;
    static constexpr std::size_t kBudget = 8 << 20;
    static constexpr std::size_t kOverhead = 256;
    static constexpr std::size_t kOpaqueWeight = kBudget / 256;  // what such an object owns is out of sight

    struct Value {
        void* address;
        std::unique_ptr<Scratch> memory;
        std::unique_ptr<Scratch> source;  // of its last assignment, which it may point into
    };

    static Store& of(Results& results, int index) {
        for (Results::Part* part = results.first; part; part = part->next) {
            if (part->index == index) return *static_cast<Store*>(part);
        }
        return *static_cast<Store*>(results.first = new Store(index, results.first));
    }

    // The value with this hash that `matches`, which becomes the latest, or else null.
    template <class Matches> Value* find(std::size_t hash, Matches matches) {
        for (auto [found, end] = by_hash_.equal_range(hash); found != end; ++found) {
            if (!matches(found->second->value.address)) continue;
            Entries::iterator entry = found->second;
            if (!std::exchange(entry->is_pinned, true)) {
                older().weight -= entry->weight;
                pinned_.splice(pinned_.end(), older().entries, entry);
                unpin_all_but(kPinned);
            } else {
                pinned_.splice(pinned_.end(), pinned_, entry);
            }
            return &entry->value;
        }
        return nullptr;
    }

    void add(std::size_t hash, std::size_t weight, Value value) {
        trim();
        pinned_.push_back({std::move(value), weight + kOverhead, this, {}, true});
        pinned_.back().place = by_hash_.emplace(hash, std::prev(pinned_.end()));
        unpin_all_but(kPinned);
    }

private:
    struct Entry;
    using Entries = std::list<Entry>;
    using Index = std::multimap<std::size_t, Entries::iterator>;
    struct Entry {
        Value value;
        std::size_t weight;
        Store* store;  // null once that has ended
        Index::iterator place;
        bool is_pinned;
    };
    struct Older {
        Entries entries;
        std::size_t weight = 0;
    };

    Store(int index, Results::Part* next) : Results::Part{&Store::end, next, index} {}

    static Older& older() {
        static Older* shared = new Older;  // Its values may not be destroyed after the interpreter.
        return *shared;
    }

    void unpin_all_but(std::size_t count) {
        while (pinned_.size() > count) {
            pinned_.front().is_pinned = false;
            older().weight += pinned_.front().weight;
            older().entries.splice(older().entries.end(), pinned_, pinned_.begin());
        }
    }

    // A value's destructor may run Python, and so come back here. Values therefore end after the lists are in order.
    static void trim() {
        Entries ending;
        while (older().weight > kBudget) {
            Entry& oldest = older().entries.front();
            if (oldest.store) oldest.store->by_hash_.erase(oldest.place);
            older().weight -= oldest.weight;
            ending.splice(ending.end(), older().entries, older().entries.begin());
        }
    }

    static void end(Results::Part* part, bool values_linger) {
        Entries ending;
        std::unique_ptr<Store> store(static_cast<Store*>(part));
        store->unpin_all_but(0);
        for (auto& [hash, entry] : store->by_hash_) {
            entry->store = nullptr;
            if (values_linger) continue;
            older().weight -= entry->weight;
            ending.splice(ending.end(), older().entries, entry);
        }
    }

    Entries pinned_;  // the latest last
    Index by_hash_;
};

// Loads a result of type T into a Store. `Arguments` are the converters of what the call was given.
template <class T, class E> struct Stored {
    template <class... Arguments, class... A>
    static const T& store(Slot slot, Results& results, int index, const A&... arguments) {
        auto memory = std::make_unique<Scratch>();
        T& fresh = memory->keep<T>(E::load(slot, memory.get()));
        ResultDigest digest;
        Digester<E>::add(digest, fresh);
        std::size_t hash = std::hash<std::string_view>()(digest.bytes);
        if (!digest.opaque.empty()) {
            // Objects cannot be compared, so calls with equal arguments share storage, as they would share a member.
            ArgumentDigest given;
            (Digester<Arguments>::add(given, arguments), ...);
            hash = hash * 31 + std::hash<std::string_view>()(given.bytes);
        }

        Store& values = Store::of(results, index);
        ResultDigest earlier;
        auto matches = [&](void* value) {
            Digester<E>::add(earlier = ResultDigest(), *static_cast<T*>(value));
            return earlier.bytes == digest.bytes;
        };
        if (Store::Value* found = digest.is_unique ? nullptr : values.find(hash, matches)) {
            for (std::size_t i = 0; i < digest.opaque.size(); ++i) {
                digest.opaque[i].assign(earlier.opaque[i].object, digest.opaque[i].object);
            }
            if (!digest.opaque.empty()) found->source.swap(memory);
            return *static_cast<T*>(found->address);
        }
        std::size_t weight = digest.bytes.size() + digest.weight;
        if (digest.is_unique || !digest.opaque.empty()) weight += Store::kOpaqueWeight;
        values.add(hash, weight, {(void*)__builtin_addressof(fresh), std::move(memory), nullptr});
        return fresh;
    }
};

}  // namespace cxxmirror
