// Every way of storing an address, and of only using one. keeping.cpp has the bodies that are out of sight.
#pragma once
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace keeping {

struct Item {
    static inline int alive = 0;
    explicit Item(int id = 0) : id(id) { ++alive; }
    Item(const Item& other) : Item(other.id) {}
    virtual ~Item() { --alive, id = -1; }
    virtual int read() const { return id; }
    int id;
};

struct Sprite { Item* item = nullptr; int read() const { return item->read(); } };
struct Label { Item* item = nullptr; std::string name; int read() const { return item->read(); } };
struct Hooks { int (*measure)(int); };

class Brush {
public:
    explicit Brush(const Item& item) : item_(item) {}
    int read() const { return item_.read(); }
private:
    const Item& item_;
    std::string name_;
};

class Mesh {
public:
    void by_const_pointer(const Item* item) { item_ = item; }
    void by_const_reference(const Item& item) { item_ = &item; }
    bool by_way_of(Item& item) { return by_const_pointer(&item), true; }
    void in_a_list(const Item& item) { all_.push_back(item_ = &item); }
    void in_a_closure(const Item& item) { read_ = [&item] { return item.read(); }; }
    void attach(Item& item) { sum_ += item.read(); }
    void measure(Item* item) { sum_ += item->read(); }
    void add(const Item& item) { sum_ += Item(item).id; }
    std::size_t fill(unsigned char* into) { return *into = 'x', 1; }
    void name(const std::string& text) { name_ = &text; }
    void numbers(std::vector<int>& numbers) { numbers_ = &numbers; }
    void configure(const Hooks* hooks) { hooks_ = *hooks; }
    void archive() { all_.push_back(item_); }
    int read() const { return read_ ? read_() : item_->read(); }
    int read_first() const { return all_.front()->read(); }
    std::string text() const { return *name_ + std::to_string(numbers_->back()); }
    int run() const { return hooks_.measure(1); }
private:
    const Item* item_ = nullptr;
    std::vector<const Item*> all_;
    std::function<int()> read_;
    const std::string* name_ = nullptr;
    std::vector<int>* numbers_ = nullptr;
    Hooks hooks_{};
    int sum_ = 0;
};

inline void link(Sprite& sprite, Item* item) { sprite.item = item; }
inline Brush brush(const Item& item) { return Brush(item); }
inline std::unique_ptr<Brush> unique_brush(const Item& item) { return std::make_unique<Brush>(item); }
inline std::shared_ptr<Brush> shared_brush(const Item& item) { return std::make_shared<Brush>(item); }
inline std::optional<Brush> maybe_brush(const Item& item) { return Brush(item); }
inline std::vector<Brush> brushes(const Item& item) { return {Brush(item)}; }
inline std::vector<int>& appended(std::vector<int>& numbers, int last) { return numbers.push_back(last), numbers; }
inline const Item& better(const Item& first, const Item& second) { return first.id > second.id ? first : second; }
inline int apply(int (*function)(int)) { return function(1); }

struct Studio {
    Brush lend() const { return Brush(own); }
    Label label() const { return {}; }
    Item own{7};
};

class Image {
public:
    explicit Image(float* data) : data_(data) {}
    Image rest() const { Image view = *this; return ++view.data_, view; }
    float first() const { return *data_; }
private:
    float* data_;
    std::shared_ptr<float[]> owned_;
};

struct Unseen {
    void by_pointer(Item* item);
    void by_const_reference(const Item& item);
    Brush lend() const;
    const Item* item = nullptr;
    Item own{7};
};
class Opaque {
public:
    void by_const_pointer(const Item* item);
    void add(const Item& item);
    void attach(Item& item);
private:
    void* state_ = nullptr;
};
void inspect(Sprite& sprite, Item* item);

struct Bus {
    void add(Item* item) { items_.push_back(item); }
    void drop(Item* item) { items_.erase(std::find(items_.begin(), items_.end(), item)); }
    int sum() const { int sum = 0; for (Item* item : items_) sum += item->read(); return sum; }
private:
    std::vector<Item*> items_;
};
struct Listener : Item { explicit Listener(Bus& bus) : Item(3) { bus.add(this); } };
struct Guard : Item {
    explicit Guard(Bus& bus) : Item(4), bus_(bus) { bus.add(this); }
    ~Guard() override { bus_.drop(this); }
private:
    Bus& bus_;
};
struct Tree : Item {
    static inline std::vector<int> ended;
    using Item::Item;
    ~Tree() override { ended.push_back(id); }
    void add(Tree* child) { children_.push_back(child), child->parent_ = this; }
    void share(std::shared_ptr<Tree> child) { child->parent_ = this, shared_.push_back(std::move(child)); }
    int above() const { return parent_->id; }
private:
    Tree* parent_ = nullptr;
    std::vector<Tree*> children_;
    std::vector<std::shared_ptr<Tree>> shared_;
};

struct World {
    void reset() { focus = nullptr, picked.clear(); }
    void remember();
    Item* get_focus() const { return focus; }
    Sprite focused() const { return {focus}; }
    void add(Label label) { hidden_.push_back(label); }
    Label last() const { return hidden_.back(); }
    std::unique_ptr<Label> boxed() const { return std::make_unique<Label>(last()); }
    int read_former() const { return former_->read(); }
    Item* focus = nullptr;
    Item* pair[2] = {};
    const char* title = "";
    Sprite sprite;
    std::optional<Item*> maybe;
    std::vector<Item*> picked;
    std::set<Item*> marked;
    std::map<std::string, Item*> named;
    std::vector<Sprite> sprites;
    std::vector<Label> labels;
private:
    Item* former_ = nullptr;
    std::vector<Label> hidden_;
};
struct Universe { std::vector<World> worlds; };

struct State {
    State() = default;
    State(const State& before, int step) : count(before.count + step), skin(before.skin) {}
    int count = 0;
    Item* skin = nullptr;
};
struct Link : Item { Link* next = nullptr; };

class Loop {
public:
    void post(std::function<int()> job) { jobs_.push_back(job); }
    int run() { return jobs_.back()(); }
private:
    std::vector<std::function<int()>> jobs_;
};
struct OnLoop {
    OnLoop(Loop& loop, const Item& setting) : loop(loop), setting(setting) {}
    Loop& loop;
    const Item& setting;
};
struct Task : Item, private OnLoop {
    Task(Loop& loop, const Item& setting) : Item(7), OnLoop(loop, setting) {}
    void start() const { loop.post([this] { return id; }); }
};
class Recycler : public Item {
public:
    std::shared_ptr<Item> get() { return {new Item(8), [this](Item* item) { spare_.emplace_back(item); }}; }
private:
    std::vector<std::unique_ptr<Item>> spare_;
};
class Stage {
public:
    virtual ~Stage() = default;
    void feed(const Item& item) { take(item); }
    virtual int read() const = 0;
private:
    virtual void take(const Item&) = 0;
};
class LastStage : public Stage {
    void take(const Item& item) override { item_ = &item; }
    int read() const override { return item_->id; }
    const Item* item_ = nullptr;
};
inline std::unique_ptr<Stage> make_stage() { return std::make_unique<LastStage>(); }
// Its destructor changes its children, and does not leave the bus.
class Branch : public Item {
public:
    void join(Bus& bus) { bus.add(this); }
    ~Branch() { for (auto* each : children_) each->parent_ = nullptr; }
private:
    Branch* parent_ = nullptr;
    std::vector<Branch*> children_;
};
class Aimed {
protected:
    void aim(Item* item) { target_ = item; }
    Item* target_ = nullptr;
};
class Turret : Sprite, Aimed {
public:
    void by_a_setter(Item& item) { aim(&item); }
    void in_a_base(Item& item) { target_ = &item; }
    void in_a_part(Item& item) { sight_.item = &item; }
    int read() const { return (target_ ? target_ : sight_.item)->id; }
private:
    Sprite sight_;
};

}  // namespace keeping
