#include "subject.hpp"

int subject::out_of_line(int value) { return value + 1; }
