#include "keeping.hpp"

namespace keeping {

void Unseen::by_pointer(Item* given) { item = given; }
void Unseen::by_const_reference(const Item& given) { item = &given; }
Brush Unseen::lend() const { return Brush(own); }
void Opaque::by_const_pointer(const Item*) {}
void Opaque::add(const Item&) {}
void Opaque::attach(Item& item) { state_ = &item; }
void inspect(Sprite&, Item*) {}
void World::remember() { former_ = focus; }

}  // namespace keeping
