#include "idioms.hpp"

// Out of sight, so that it may store what it is given.
bool idioms::Rows::next(Context** out) {
    static Context row;
    *out = &row;
    return true;
}
