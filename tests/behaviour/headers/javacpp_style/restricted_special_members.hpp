// Private, protected and deleted constructors and destructors, and a deleted overload.
#pragma once
namespace javacpp_style::restricted_special_members {
class Registry {
public:
    static Registry& instance() { static Registry r; return r; }
    Registry(const Registry&) = delete;
    int bump() { return ++count_; }
private:
    Registry() = default;
    ~Registry() = default;
    int count_ = 0;
};
class Listener {
public:
    virtual int code() const = 0;
protected:
    ~Listener() = default;
};
struct Bell final : Listener { int code() const override { return 7; } };
inline int code_of(const Listener& l) { return l.code(); }
struct Tools {
    Tools() = delete;
    ~Tools() = delete;
    static int triple(int v) { return v * 3; }
};
struct Bound { int& target; const int fixed; };
inline int whole(int v) { return v; }
int whole(double) = delete;
}
