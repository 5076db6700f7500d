// Operations that a program may repeat without end, for keeping.py.
#pragma once
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rounds {

struct Entity { virtual ~Entity() = default; int id = 0; };
struct Sprite { Entity* entity = nullptr; std::string name; };
struct Hooks { int (*measure)(int); };
struct Writer { virtual ~Writer() = default; virtual void write(const std::string&) {} };

class World {
public:
    void update(Entity&) { ++ticks_; }
    void follow(const Entity* entity) { followed_ = entity; }
    void rename(std::string_view name) { name_ = name; }
    void configure(const Hooks* hooks) { hooks_ = *hooks; }
    void save(Writer* out) { out->write(std::string(name_)); }
    std::size_t read(unsigned char* into) { return *into = 'x', 1; }
    Entity* focus = nullptr;
    const char* title = "";
    std::vector<Entity*> picked;
    std::map<int, Entity*> by_id;
    std::vector<Sprite> sprites;
private:
    const Entity* followed_ = nullptr;
    std::string_view name_;
    Hooks hooks_{};
    int ticks_ = 0;
};

struct Move { int n = 1; };
struct State {
    State() = default;
    State(const State& before, const Move& move) : n(before.n + move.n), skin(before.skin) {}
    int n = 0;
    Entity* skin = nullptr;
};
inline const Move& better(const Move& a, const Move& b) { return a.n > b.n ? a : b; }
inline std::vector<int>& append(std::vector<int>& numbers, int last) { return numbers.push_back(last), numbers; }
inline int apply(int (*function)(int)) { return function(1); }

class Image {
public:
    explicit Image(float* data) : data_(data) {}
    Image row() const { return *this; }
private:
    float* data_;
    std::shared_ptr<float[]> owned_;
};

}  // namespace rounds
