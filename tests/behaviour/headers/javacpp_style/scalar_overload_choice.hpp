// The best overload among bool, int, double, text and enum wins, whatever the declaration order.
#pragma once
#include <stdexcept>
#include <string>
namespace javacpp_style::scalar_overload_choice {
enum class Unit { Inch, Foot };
enum Level { Low, High };
inline std::string kind(double) { return "double"; }
inline std::string kind(int) { return "int"; }
inline std::string kind(bool) { return "bool"; }
inline std::string kind(const std::string&) { return "text"; }
inline std::string kind(Unit) { return "unit"; }
inline std::string kind(Level) { return "level"; }
inline std::string flag_first(bool) { return "bool"; }
inline std::string flag_first(int) { return "int"; }
inline std::string width(int) { return "int"; }
inline std::string width(long long) { return "long long"; }
inline double keep(float v) { return v; }
inline double keep(double v) { return v; }
inline std::string mixed(double, double) { return "double,double"; }
inline std::string mixed(double, Unit) { return "double,unit"; }
inline int strict(int) { throw std::invalid_argument("from the int overload"); }
inline int strict(double) { return 1; }
}
