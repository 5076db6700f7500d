// A Python subclass held only by a C++ smart pointer keeps its overrides and its state.
#pragma once
#include <memory>
#include <string>
#include <utility>
namespace javacpp_style::python_subclass_held_by_cpp {
struct Voice {
    virtual ~Voice() = default;
    virtual std::string say(const std::string& word) const = 0;
    virtual int volume() const { return 5; }
    virtual int pitch() const { return 1; }
};
struct Tenor : Voice { int pitch() const final { return 2; } };
class Stage {
public:
    void share(std::shared_ptr<Voice> v) { voice_ = std::move(v); }
    void adopt(std::unique_ptr<Voice> v) { voice_ = std::move(v); }
    void clear() { voice_.reset(); }
    std::string perform() const {
        return voice_->say("la") + std::to_string(voice_->volume()) + std::to_string(voice_->pitch());
    }
private:
    std::shared_ptr<Voice> voice_;
};
}
