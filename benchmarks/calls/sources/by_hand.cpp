// The C interface that one would write for ctypes. It handles no exceptions.
#include "subject.hpp"

using namespace subject;

extern "C" {
Point* point_new(double x, double y) { return new Point(x, y); }
void point_delete(Point* self) { delete self; }
double point_x(const Point* self) { return self->x; }
Counter* counter_new() { return new Counter(); }
void counter_delete(Counter* self) { delete self; }
int counter_size(const Counter* self) { return self->size(); }
int counter_at(const Counter* self, int index) { return self->at(index); }
double counter_mix(const Counter* self, int a, double b, long c) { return self->mix(a, b, c); }
double counter_distance(const Counter* self, const Point* point) { return self->distance(*point); }
Point* counter_copy(const Counter* self) { return new Point(self->copy()); }
Point* counter_corner(Counter* self) { return &self->corner(); }
int counter_count(const Counter* self) { return self->count; }
void counter_set_count(Counter* self, int count) { self->count = count; }
int subject_add(int a, int b) { return add(a, b); }
int subject_out_of_line(int value) { return out_of_line(value); }
}
