// Macro and constant values keep their C++ meaning, and later macros share names with methods.
#pragma once
#define DEMO_TOP_BIT 0x8000000000000000ULL
#define DEMO_MISSING (-1)
#define DEMO_PERMS 0644
#define DEMO_MILLION 1'000'000
#define DEMO_RATIO 2.5e-1f
#define DEMO_SHIFTED (1 << 4 | 1)
#define DEMO_HALF (7 / 2)
#define DEMO_BANNER "say \"hi\"\t" "C:\\new"
#define DEMO_EXPORT
#define DEMO_INLINE static inline
namespace javacpp_style::macros_and_constants {
constexpr unsigned kAllBits = ~0u;
constexpr double kThird = 1.0 / 3.0;
constexpr const char* kName = "demo";
struct DEMO_EXPORT Window {
    int lowest() const { return -4; }
    int clip(int v) const { return v > 9 ? 9 : v; }
};
DEMO_INLINE int twice(int v) { return v * 2; }
}
#define lowest(a, b) ((a) < (b) ? (a) : (b))
#define clip(v) twice(v)
