// Classes that claim to be copyable but are not, and members that cannot be assigned.
#pragma once
#include <map>
#include <memory>
#include <mutex>
#include <vector>
namespace javacpp_style::implicitly_deleted_copy {
struct Leaf { int weight = 0; };
struct Branch {
    std::vector<std::unique_ptr<Leaf>> leaves;
    std::map<int, std::unique_ptr<Leaf>> spare;
    void grow(int weight) { leaves.push_back(std::make_unique<Leaf>(Leaf{weight})); }
    int count() const { return int(leaves.size()); }
    Leaf& leaf(int i) { return *leaves.at(i); }
};
struct Tree { Branch trunk; int age = 3; };
inline Branch make_branch(int n) {
    Branch b;
    for (int i = 1; i <= n; ++i) b.grow(i * 10);
    return b;
}
struct Locked {
    std::mutex guard;
    int hits = 0;
    int hit() { std::lock_guard<std::mutex> hold(guard); return ++hits; }
};
inline Locked make_locked() { return Locked(); }
}
