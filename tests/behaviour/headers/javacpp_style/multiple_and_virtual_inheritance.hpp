// Second and virtual bases sit at non-zero offsets, so receivers and arguments need adjusting.
#pragma once
namespace javacpp_style::multiple_and_virtual_inheritance {
struct Tagged { int tag = 11; int get_tag() const { return tag; } };
struct Sized {
    virtual ~Sized() = default;
    long size = 22;
    virtual long doubled() const { return size * 2; }
};
struct Priced { double price = 3.5; double pair_price() const { return price * 2; } };
struct Parcel : Tagged, Sized, Priced {
    long doubled() const override { return size * 2 + 1; }
};
inline int tag_of(const Tagged& t) { return t.tag; }
inline long doubled_of(const Sized* s) { return s ? s->doubled() : -1; }
inline double price_of(Priced p) { return p.price; }
inline bool is_null(const Priced* p) { return p == nullptr; }

struct Root { virtual ~Root() = default; int id = 1; int get_id() const { return id; } };
struct Left : virtual Root { int left = 2; };
struct Right : virtual Root { int right = 3; void renumber(int v) { id = v; } };
struct Joined : Left, Right { int own = 4; };
struct RootFirst : virtual Root, Left { int extra = 5; };
inline int id_of(const Root& r) { return r.id; }
inline int right_of(const Right& r) { return r.right; }
}
