// Declarations with no definition anywhere must not stop the rest from linking and loading.
#pragma once
namespace javacpp_style::declared_but_undefined {
int never_defined(int v);
extern int missing_global;
inline int calls_missing() { return never_defined(1); }
inline int present(int v) { return v + 1; }
int present(const char* text);
struct Engine {
    static const int kCylinders = 6;
    static int missing_counter;
    Engine() = default;
    explicit Engine(double size);
    int rpm() const { return 900; }
    int unfinished() const;
};
struct Plugin {
    virtual ~Plugin();
    virtual int run();
};
struct Opaque;
inline Opaque* no_handle() { return nullptr; }
inline bool is_empty(const Opaque* handle) { return handle == nullptr; }
}
