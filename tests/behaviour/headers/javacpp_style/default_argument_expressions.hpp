// Default arguments that are private, scoped, braced, comma-laden or evaluated on every call.
#pragma once
#include <limits>
#include <map>
#include <string>
#include <vector>
namespace javacpp_style::default_argument_expressions {
namespace tuning { constexpr int kRetries = 3; }
struct Margin { int x = 1; int y = 2; };
class Printer {
    static constexpr int kCopies = 5;
    static int fallback() { return 17; }
public:
    enum class Side { Single = 1, Double = 2 };
    int copies(int n = kCopies, int extra = fallback()) const { return n * 100 + extra; }
    int sides(const Side& side = Side::Double) const { return int(side); }
};
inline int retries(int n = tuning::kRetries * 2) { return n; }
inline int margin(Margin a = {}, const Margin& b = {10, 20}) { return a.x + a.y + b.x + b.y; }
inline int sizes(const std::vector<int>& v = {4, 5, 6},
                 const std::map<int, int>& t = std::map<int, int>{{1, 2}, {3, 4}}) {
    return int(v.size() * 10 + t.size());
}
inline std::string join(const std::string& sep = ", \")", const char* tail = nullptr) {
    return sep + (tail ? tail : "-");
}
inline unsigned mask(unsigned bits = -1, int mode = 010) { return bits - mode; }
inline double ceiling(double v = std::numeric_limits<double>::infinity()) { return v; }
inline int next_ticket() { static int n = 0; return ++n; }
inline int ticket(int number = next_ticket()) { return number; }
}
