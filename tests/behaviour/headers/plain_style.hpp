#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace plain_style {

struct Point { int x = 0; };
enum class Mode { off, on };
using Bytes = std::vector<std::uint8_t>;

// ---- Optionals and numbers
struct Filter {
    std::optional<double> gate;
    std::optional<Point> origin;
    std::vector<std::optional<int>> readings;
    std::optional<double> score(bool known) const { return known ? std::optional(2.0) : std::nullopt; }
    const std::optional<Point>& last() const { return origin; }
    double& weight() { return weight_; }
    double& cell() { return weight_; }
    Mode& mode() { return mode_; }
    std::tuple<double&, Mode&> both() { return {weight_, mode_}; }
    void twice() { weight_ *= 2; }

private:
    double weight_ = 1;
    Mode mode_ = Mode::on;
};
struct Gauge {
    int level = 1;
    int& alias = level;
};
inline std::map<std::string, std::optional<int>> survey() { return {{"a", 1}, {"b", {}}}; }
inline std::set<std::optional<int>> distinct() { return {1, {}}; }
inline void report(const std::function<void(std::optional<int>)>& tell) { tell(3), tell({}); }
inline int ask(const std::function<std::optional<int>()>& answer) { return answer().value_or(-1); }
inline void toggle(std::optional<int>& value) { value = value ? std::nullopt : std::optional(1); }
inline int fill(const std::function<void(int&)>& write) { int value = 0; return write(value), value; }
inline int pick(std::optional<int> first = std::optional<int>(4), int second = 0) { return first.value_or(0) + second; }

// ---- Bytes
inline std::vector<char> dump() { return {'P', 'K', char(0x80), 0}; }
inline std::vector<std::byte> raw() { return {std::byte(255)}; }
inline Bytes nothing() { return {}; }
inline std::vector<std::int8_t> small() { return {-1}; }
inline std::vector<Bytes> chunks() { return {{1}, {2, 3}}; }
inline std::optional<Bytes> maybe() { return Bytes{7}; }
inline bool is_dump(const std::vector<char>& data) { return data == dump(); }
inline bool is_raw(const std::vector<std::byte>& data) { return data == raw(); }
inline void grow(Bytes& data) { data.push_back(9); }
inline void send(const std::function<void(const Bytes&)>& sink) { sink({1, 2}); }
struct Packet {
    Bytes body{1, 2};
    const Bytes magic{77};
    std::map<Bytes, int> seen{{{5}, 1}};
    std::set<char> letters{'a'};
    const Bytes& read() const { return body; }
};

struct Sink {
    virtual ~Sink() = default;
    virtual int take(std::optional<std::string> name, const Bytes& data) { return name.has_value() + data.size(); }
};
inline int feed(Sink& sink) { return sink.take("a", {1}) + sink.take({}, {}); }

// ---- Subscripts
struct Triple {
    double& operator[](std::size_t at) { return values[at]; }
    double operator[](std::size_t at) const { return values[at]; }
    double operator[](const std::string&) const { return -1; }
    std::size_t size() const { return 3; }

private:
    double values[3] = {1, 2, 3};
};
inline const Triple& frozen() { static Triple triple; return triple; }
struct Cells {
    int operator[](int at) const { return values[at]; }

private:
    int values[2] = {1, 2};
};
struct SizedCells : Cells { int size() { return 2; } };
struct ByYear {
    int operator[](int year) const { return year; }
    std::size_t size() const { return 1; }
};

// ---- Moves
class Image {
public:
    static inline int alive = 0;
    explicit Image(int width) : width_(std::make_unique<int>(width)) { ++alive; }
    Image(Image&& other) noexcept : corner(other.corner), width_(std::move(other.width_)) { ++alive; }
    Image& operator=(Image&&) = default;
    ~Image() { --alive; }
    int width() const { return width_ ? *width_ : -1; }
    int finish() && { return *std::exchange(width_, nullptr); }
    Point corner;

private:
    std::unique_ptr<int> width_;
};
struct Album {
    void add(Image image, int = 0) { images.push_back(std::move(image)); }
    void add_both(Image&& first, Image&& second) { add(std::move(first)), add(std::move(second)); }
    void add_all(std::vector<Image> more) { for (auto& each : more) add(std::move(each)); }
    void adopt(Image image) { add(std::move(image)); }
    void add_made(const std::function<Image()>& make) { add(make()); }
    void refuse(Image) { throw std::runtime_error("full"); }
    void mark(const Point&) {}
    void mark(Point&&) {}
    std::vector<Image> images;
};

}  // namespace plain_style
