#pragma once
#include <functional>
#include <memory>
#include <thread>

#include "item.hpp"

namespace python_style::shared_instances {

struct Observer {
    virtual ~Observer() = default;
    virtual int notify() { return 1; }
    void follow(Observer* other) { followed = other; }
    Observer* followed = nullptr;
    Item item;
};

class Subject {
public:
    void watch(const std::shared_ptr<Observer>& observer) { weak_ = observer; }
    void watch_weakly(std::weak_ptr<Observer> observer) { weak_ = observer; }
    void hold(std::shared_ptr<Observer> observer) { strong_ = observer; }
    void hold_made(const std::function<std::shared_ptr<Observer>()>& make) { weak_ = strong_ = make(); }
    void hold_watched() { strong_ = weak_.lock(); }
    std::shared_ptr<Observer> take() { return std::move(strong_); }
    void drop() { strong_.reset(); }
    void drop_on_a_thread() { std::thread([this] { drop(); }).join(); }
    void own(std::unique_ptr<Observer> observer, std::shared_ptr<Observer> = {}) { owned_ = std::move(observer); }
    int fire() { auto held = weak_.lock(); return held ? held->notify() : -1; }

private:
    std::weak_ptr<Observer> weak_;
    std::shared_ptr<Observer> strong_;
    std::unique_ptr<Observer> owned_;
};

struct Session : Observer, std::enable_shared_from_this<Session> {
    void join(Subject& subject) { subject.hold(shared_from_this()), subject.watch_weakly(weak_from_this()); }
};

}  // namespace python_style::shared_instances
