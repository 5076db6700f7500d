#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#define PANTRY_SHELVES 4

namespace pantry {

enum class Lid { Open, Shut };

struct Jar {
    Jar() = default;
    Jar(int grams, bool full) : grams(full ? grams : 0) {}
    Jar(const Jar&) = default;
    Jar(Jar&& other) noexcept : grams(other.grams) { other.grams = 0; }
    Jar& operator=(const Jar&) = default;

    static Jar sample() { return Jar(5, true); }
    explicit operator bool() const noexcept { return grams > 0; }
    int pour(int amount, int spill = 0) { return grams -= amount + spill; }
    void label(const std::string& text) { text_ = text; }
    std::string text() const { return text_; }
    void shake(std::uint32_t times) { grams -= times > 9; }
    double weight_in_ounces() const { return grams / 28.35; }

    int grams = 0;
    int marks[3] = {};
    Lid lid = Lid::Shut;

private:
    std::string text_;
};

template <class T>
class Shelf {
public:
    using count_type = std::size_t;

    count_type size() const noexcept { return items_.size(); }
    void add(const T& item) { items_.push_back(item); }
    const T& operator[](std::size_t i) const { return items_.at(i); }
    T* first() { return items_.data(); }
    void set_gaps(const std::vector<int>& gaps) { gaps_ = gaps; }
    std::vector<int> gaps() const { return gaps_; }
    std::int64_t& height() { return height_; }

private:
    std::vector<T> items_;
    std::vector<int> gaps_;
    std::int64_t height_ = 0;
};

struct Tin : Jar {
    enum class Metal { Steel, None };
    struct Stamp {
        int year = 0;
    };

    explicit Tin(double litres) : litres_(litres) {}
    Stamp stamp(Metal metal) const { return {metal == Metal::Steel}; }
    void inspect(int (*inspector)(int)) { grams = inspector(grams); }

    static constexpr int MOST = 9;

private:
    double litres_;
};

enum Season { SUMMER, WINTER };
inline int visits = 0;
inline const double DAMP = 0.5;
inline int weigh(const Jar& jar) { return jar.grams; }
inline int weigh(int jars, int each) { return jars * each; }
inline void tidy() {}
inline bool operator==(const Jar& a, const Jar& b) { return a.grams == b.grams; }

}  // namespace pantry
