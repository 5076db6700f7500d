#include <string>

namespace standard_types::array_without_a_bound {
std::string colours[] = {"red", "green"};
}
