#pragma once
#include <memory>
#include <string>

namespace python_style {

struct Plugin {
    virtual ~Plugin() = default;
    virtual int run() { return 1; }
    virtual bool describe(std::string& text) { return false; }
};
struct Timer { virtual ~Timer() = default; };

struct Host {
    void share(std::shared_ptr<Plugin> plugin) { shared = plugin; }
    bool attach(Plugin& plugin) { return attached = &plugin; }
    int run() { return shared ? shared->run() : attached->run(); }
private:
    std::shared_ptr<Plugin> shared;
    Plugin* attached = nullptr;
};

inline std::string described(Plugin& plugin) {
    std::string text = "before";
    return plugin.describe(text) ? text : "";
}

}  // namespace python_style
