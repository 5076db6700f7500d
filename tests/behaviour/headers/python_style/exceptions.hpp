#pragma once
#include <string>

namespace python_style {

struct Complaint {
    std::string GetMsg() const { return "no such column"; }
    int column = 4;
};
inline void complain() { throw Complaint(); }

}  // namespace python_style
