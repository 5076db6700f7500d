// Calls that go wrong part of the way, or that Python code disturbs.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace hazards {

struct Part {
    Part() { ++alive; }
    virtual ~Part() { --alive; }
    virtual int weight() const { return weight_; }
    virtual int absorb(std::unique_ptr<Part> other) { return other->weight(); }
    static inline int alive = 0;

private:
    int weight_ = 7;
};

struct Label {
    std::string text;
};
struct Reader {
    virtual ~Reader() = default;
    virtual std::string read(Label label) { return label.text; }
    virtual int share(const std::shared_ptr<Part>& part) { return part->weight(); }
    virtual int take(std::unique_ptr<Part> part) { return part->weight(); }
    virtual int pure(Label) = 0;
};
inline std::string read_with(Reader& reader, const Label& label) { return reader.read(label); }

struct Brittle {
    Brittle() = default;
    Brittle(const Brittle&) { throw std::runtime_error("cannot be copied"); }
};

inline void checked_unique(std::unique_ptr<Part>, int count) {}
inline void checked_moved(std::unique_ptr<Part>&&, int count) {}
inline void checked_optional(std::optional<std::unique_ptr<Part>>, int count) {}
inline void checked_list(std::vector<std::unique_ptr<Part>>, int count) {}
inline void checked_raw(Part* part, int count) { delete part; }
inline void checked_free(Part* part, int count) { delete part; }
inline void call_with(std::unique_ptr<Part>, void (&function)()) { function(); }
inline void copy_after(std::unique_ptr<Part>, std::vector<Brittle>) {}

inline int share_then_take(std::shared_ptr<Part> shared, std::unique_ptr<Part>) { return shared->weight(); }
inline int take_then_share(std::unique_ptr<Part>, std::shared_ptr<Part> shared) { return shared->weight(); }
inline std::shared_ptr<Part> share(std::shared_ptr<Part> part) { return part; }

struct Rack {
    std::chrono::year_month_day hold(Part* given) { return part = given, std::chrono::year(0) / 1 / 1; }
    Part* part = nullptr;
};

using Visit = std::function<void(const Part&)>;
struct Shed {
    void show(const Visit& visit, std::unique_ptr<Part> = nullptr) const { visit(part); }
    Part part;
};
inline void show_temporary(const Visit& visit) { visit(Part()); }

struct Tree {
    Tree(int) {}
    Tree(std::vector<Tree> children) : depth(children.empty() ? 1 : children[0].depth + 1) {}
    int depth = 0;
};
inline int depth_of(const Tree& tree) { return tree.depth; }

}  // namespace hazards
