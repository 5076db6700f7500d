// Containers that export their memory, and parameters that take numbers in bulk.
#pragma once
#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace buffers {

struct Sample { double time; float level; std::int16_t channel; };
enum class Unit : std::uint8_t { volt, amp };
struct Tagged { std::uint8_t tag; };
struct Event : Tagged {
    Sample first;
    float corners[2][3];
    std::array<std::int64_t, 2> span;
    Unit unit;
    bool seen;
    char name[5];
    std::complex<float> phase;
};
struct alignas(64) Line { float value; };
struct Bits { int low : 4; int high; };
struct Linked { Linked* next; };
class Private { int hidden = 0; public: int shown = 0; };
struct Virtual { virtual int f() { return 0; } int value = 0; };

struct Recording {
    static inline int alive = 0;
    Recording() { ++alive; }
    Recording(const Recording&) = delete;
    ~Recording() { --alive; }
    std::vector<float> levels{1, 2, 3};
    std::array<std::int16_t, 4> marks{4, 5, 6, 7};
    double gains[2][3] = {{1, 2, 3}, {4, 5, 6}};
    const int limits[2] = {8, 9};
    std::vector<Sample> samples{{0.5, 1, 7}, {1.5, 2, 8}};
    std::vector<std::uint8_t> notes;
    std::vector<std::array<double, 3>> points{{1, 2, 3}, {4, 5, 6}};
    std::vector<std::complex<double>> phases{{1, 2}};
    std::vector<Event> events{{{1}, {2, 3, 4}, {{5, 6, 7}, {8, 9, 10}}, {11, 12}, Unit::amp, true, "ab", {13, 14}}};
    bool flags[2] = {true, false};
    double firsts() const { return levels[0] + marks[0] + gains[0][1]; }
    void refill(int count) { levels = std::vector<float>(count, -1); }
    const Recording& frozen() const { return *this; }
};

struct Unexported {
    std::vector<bool> bools{true};
    std::deque<int> queue{1};
    Bits bits[1] = {};
    Linked linked[1] = {};
    Private hidden[1];
    Virtual virtuals[1];
};

inline std::int32_t table[2][2] = {{1, 2}, {3, 4}};
inline int table_at(int row, int column) { return table[row][column]; }

class Window {
    std::vector<std::int32_t> cells{10, 20, 30};
public:
    std::int32_t* data() { return cells.data(); }
    const std::int32_t* data() const { return cells.data(); }
    std::size_t size() const { return cells.size(); }
    int middle() const { return cells[1]; }
    const Window& frozen() const { return *this; }
};
struct Framed : Window {};
inline Window* new_window() { return new Window; }
inline void end(Window* window) { delete window; }

// Every other number.
struct Spaced {
    struct Step {
        const int* at;
        const int& operator*() const { return *at; }
        Step& operator++() { return at += 2, *this; }
        bool operator!=(const Step& other) const { return at != other.at; }
    };
    const int* data() const { return cells; }
    int size() const { return 2; }
    const int& operator[](int i) const { return cells[2 * i]; }
    Step begin() const { return {cells}; }
    Step end() const { return {cells + 4}; }
private:
    int cells[4] = {1, 2, 3, 4};
};

inline std::uintptr_t pointer_address(const double* values) { return std::uintptr_t(values); }
inline std::uintptr_t span_address(std::span<const double> values) { return std::uintptr_t(values.data()); }
inline std::uintptr_t floats_address(std::span<const float> values) { return std::uintptr_t(values.data()); }
inline std::uintptr_t samples_address(std::span<const Sample> values) { return std::uintptr_t(values.data()); }
inline std::uintptr_t lines_address(const Line* lines) { return std::uintptr_t(lines); }
inline std::vector<double> of_span(std::span<const double> values) { return {values.begin(), values.end()}; }
inline std::vector<double> of_pointer(const double* values, int count) { return {values, values + count}; }
inline std::vector<double> of_vector(const std::vector<double>& values) { return values; }
inline std::array<double, 3> of_array(std::array<double, 3> values) { return values; }
inline std::vector<unsigned> of_unsigned(std::span<const unsigned> values) { return {values.begin(), values.end()}; }
inline std::vector<float> of_floats(std::vector<float> values) { return values; }
inline std::string of_chars(const std::vector<char>& values) { return {values.begin(), values.end()}; }
inline std::size_t of_optional(std::optional<std::vector<double>> values) { return values ? values->size() : 0; }
inline float first_float(const float* values, std::size_t count) { return count ? values[0] : 0; }
inline double third(const double (&values)[3]) { return values[2]; }
inline void scale(std::span<double> values, double by) { for (double& value : values) value *= by; }
inline void count_up(double* values, int count) { for (int i = 0; i < count; ++i) values[i] = i; }
inline void negate(std::span<float> values) { for (float& value : values) value = -value; }
inline void play(int count, const std::function<void(const Recording&)>& listener) {
    Recording recording;
    for (int i = 0; i < count; ++i) recording.marks[0] = i, recording.gains[0][0] = i, listener(recording);
}
inline void negate_all(std::vector<double>& values) { for (double& value : values) value = -value; }
inline void grow(std::vector<double>& values) { values.push_back(1); }
inline void swap_ends(std::array<double, 3>& values) { std::swap(values[0], values[2]); }

inline double cell(const double table[2][3], int row, int column) { return table[row][column]; }
inline void set_cell(double table[2][3], int row, int column, double value) { table[row][column] = value; }
inline double corner(const double (&table)[2][3]) { return table[1][2]; }
inline double last_z(const double rows[][3], int count) { return rows[count - 1][2]; }
inline double last_y(const std::vector<std::array<double, 3>>& points) { return points.back()[1]; }
inline double y_at(const std::array<double, 3>* points, int i) { return points[i][1]; }
inline void clear_x(std::array<double, 3>* points, int i) { points[i][0] = 0; }
inline void shout(std::span<char> text) { for (char& letter : text) letter &= ~32; }
inline void lift(std::span<std::array<double, 3>> points) { for (auto& point : points) point[2] += 1; }

inline std::complex<double> product(std::span<const std::complex<double>> pair) { return pair[0] * pair[1]; }
inline void conjugate(std::span<std::complex<double>> values) { for (auto& value : values) value = std::conj(value); }
inline std::complex<double> phase_at(const std::complex<double>* values, int i) { return values[i]; }
inline void turn(std::complex<double>* values, int count) { while (count--) values[count] *= std::complex<double>(0, 1); }

inline int last_channel(const std::vector<Sample>& samples) { return samples.back().channel; }
inline int channel_at(const Sample* samples, int count) { return samples[count - 1].channel; }
inline void mute(std::span<Sample> samples) { for (Sample& sample : samples) sample.level = 0; }
inline void mute_first(Sample* samples) { samples->level = 0; }
inline std::string name_of(std::span<const Event> events) { return events[0].name; }

inline std::string by_span(std::span<const float>) { return "float"; }
inline std::string by_span(std::span<const double>) { return "double"; }
inline std::string by_span(std::span<const std::int64_t>) { return "int64"; }
inline std::string by_pointer(const float*) { return "float"; }
inline std::string by_pointer(const double*) { return "double"; }
inline std::string by_points(const std::vector<std::array<float, 2>>&) { return "float"; }
inline std::string by_points(const std::vector<std::array<double, 2>>&) { return "double"; }
inline std::string by_rows(const float[][2]) { return "float"; }
inline std::string by_rows(const double[][2]) { return "double"; }
inline std::string by_kind(const double*, int) { return "pointer"; }
inline std::string by_kind(const std::vector<float>&, double) { return "vector"; }
inline std::string by_order(const std::vector<int>&) { return "vector"; }
inline std::string by_order(const std::set<int>&) { return "set"; }
inline std::string by_object(const void*) { return "void"; }
inline std::string by_object(const std::int32_t*) { return "numbers"; }

struct Filter {
    virtual ~Filter() = default;
    virtual double weight(const double table[2][3]) { return table[0][0]; }
    virtual int channel(const Sample* sample) { return sample->channel; }
    int first_channel(const Sample* samples) { return channel(samples); }
    const Sample* latest = nullptr;
};
inline const Sample* second(const Sample* samples) { return samples + 1; }

struct Reader {
    void watch(const double* values) { numbers = values; }
    void watch_samples(std::span<const Sample> values) { samples = values; }
    double first() const { return *numbers; }
    int channel() const { return samples[0].channel; }
private:
    const double* numbers = nullptr;
    std::span<const Sample> samples;
};

inline double ask(const std::function<std::vector<std::array<double, 3>>()>& make) { return make().back()[2]; }

}  // namespace buffers
