// Eigen's types wherever a type can stand.
#pragma once
#include <Eigen/Geometry>
#include <Eigen/SparseCore>
#include <complex>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <tuple>
#include <variant>
#include <vector>

namespace dense {

using Eigen::MatrixXd, Eigen::Ref, Eigen::Vector2d, Eigen::Vector3d, Eigen::VectorXd;
using ByRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Address = std::uintptr_t;

inline Vector3d turn(const Eigen::Matrix3d& by, Vector3d point) { return by * point; }
inline MatrixXd same(const MatrixXd& matrix) { return matrix; }
inline ByRows same_by_rows(Ref<const ByRows> matrix) { return matrix; }
inline MatrixXd same_by_columns(const Ref<const MatrixXd>& matrix) { return matrix; }
inline MatrixXd same_strided(Ref<const MatrixXd, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>> matrix) { return matrix; }
inline MatrixXd same_mapped(Eigen::Map<const MatrixXd> matrix) { return matrix; }
inline Eigen::RowVector3d row(const Eigen::RowVector3d& given) { return given; }
inline Eigen::ArrayXi integers(const Eigen::ArrayXi& values) { return values; }
inline Eigen::Vector2cd complexes(const Eigen::Vector2cd& values) { return values; }
inline Eigen::Array<bool, Eigen::Dynamic, 1> positive(const VectorXd& values) { return values.array() > 0; }
inline long bounded(const Eigen::Matrix<double, Eigen::Dynamic, 1, 0, 3, 1>& values) { return values.size(); }
inline auto sum_of(const VectorXd& a, const VectorXd& b) { return a + 2 * b; }
inline Ref<const VectorXd> evaluated(const VectorXd& values) { return 2 * values; }
inline Ref<const VectorXd> first_two(const VectorXd& values) { return values.head(2); }
inline Ref<VectorXd> tail_of(Ref<VectorXd> values) { return values.tail(2); }
inline double total_or_zero(const VectorXd* values) { return values ? values->sum() : 0; }
inline Vector3d scaled(const Vector3d& point = Vector3d(1, 2, 3), double by = 2) { return by * point; }

inline Address made_at = 0;
inline MatrixXd filled(int rows, int columns, double value) {
    MatrixXd result = MatrixXd::Constant(rows, columns, value);
    made_at = Address(result.data());
    return result;
}
inline Address column_address(Ref<const MatrixXd> matrix) { return Address(matrix.data()); }
inline Address strided_address(Ref<const VectorXd, 0, Eigen::InnerStride<>> vector) { return Address(vector.data()); }

inline void add_to_top(Ref<MatrixXd> matrix, double value) { matrix.row(0).array() += value; }
inline void clear(Eigen::Map<VectorXd>& vector) { vector.setZero(); }
inline void negate(VectorXd& vector) { vector = -vector; }
inline void count_to(int count, VectorXd* result) { if (result) *result = VectorXd::LinSpaced(count, 1, count); }
inline void add_origin(std::vector<Vector3d>& points) { points.push_back(Vector3d::Zero()); }

inline std::string kind(const Eigen::VectorXf&) { return "float"; }
inline std::string kind(const VectorXd&) { return "double"; }
inline std::string kind(const Eigen::ArrayXi&) { return "int"; }
inline std::string kind(const Vector3d&) { return "three"; }
inline std::string kind(const MatrixXd&) { return "matrix"; }
inline std::string kind(double) { return "number"; }

struct Layer {
    static inline int alive = 0;
    Layer() { ++alive; }
    Layer(const Layer&) = delete;
    ~Layer() { --alive; }
    MatrixXd weights{{1, 2, 3}, {4, 5, 6}};
    Vector2d bias{10, 20};
    std::optional<Vector2d> offset;
    std::vector<VectorXd> history;
    std::unique_ptr<Vector2d> boxed = std::make_unique<Vector2d>(7, 8);
    Vector2d corners[2] = {{0, 0}, {1, 1}};
    Vector2d output() const { return weights.rowwise().sum() + bias; }
    MatrixXd& edit() { return weights; }
    MatrixXd* find() { return &weights; }
    const MatrixXd& peek() const { return weights; }
    auto right() { return weights.block(0, 1, 2, 2); }
    auto flipped() const { return weights.transpose(); }
    const Layer& frozen() const { return *this; }
    void widen(int columns) { weights = MatrixXd::Zero(2, columns); }
    void copy_from(const Ref<const MatrixXd>& given) { weights = given; }
    double score(const Ref<const VectorXd>& given) { return given.sum() + bias[0]; }
    void visit(const std::function<void(Ref<MatrixXd>)>& visitor) { visitor(weights); }
};

struct Window {
    explicit Window(Eigen::Map<VectorXd> values) : values(values) {}
    Eigen::Map<VectorXd> values;
    double total() const { return values.sum(); }
};

class Reader {
    const VectorXd& values;
public:
    explicit Reader(const VectorXd& values) : values(values) {}
    double total() const { return values.sum(); }
};

struct Particle {
    Vector3d position = Vector3d::Zero();
    double mass = 1;
};
inline Particle operator*(const Eigen::Matrix3d& by, const Particle& particle) { return {by * particle.position}; }

struct Tagged : Vector3d {
    explicit Tagged(int tag) : Vector3d(1, 2, 3), tag(tag) {}
    int tag;
};
inline Eigen::AngleAxisd quarter_turn() { return {double(EIGEN_PI) / 2, Vector3d::UnitZ()}; }
inline auto lower(const MatrixXd& matrix) { return matrix.triangularView<Eigen::Lower>(); }

inline void simulate(int count, const std::function<void(const Particle&)>& watcher) {
    Particle particle;
    for (int i = 0; i < count; ++i) particle.position[0] = i, watcher(particle);
}
inline double steer(const std::function<double(Particle&)>& pilot) {
    Particle particle;
    const double seen = pilot(particle);
    return seen + particle.position.sum();
}
inline double height_of(const Particle& particle) { return particle.position.z(); }
inline void via_pointer(double* first, int count, const std::function<void(Ref<VectorXd>)>& visitor) {
    visitor(Eigen::Map<VectorXd>(first, count));
}
inline double sum_of_three(const Vector3d corners[3]) { return (corners[0] + corners[1] + corners[2]).sum(); }
inline Ref<const VectorXd> or_sevens(Ref<const VectorXd> given = VectorXd::Constant(50, 7)) { return given; }
inline VectorXd& twice(VectorXd& values) { return values *= 2; }

struct Accumulator {
    explicit Accumulator(VectorXd& total) : total(total) {}
    VectorXd& total;
};

// Its methods are out of sight.
class Filter {
    VectorXd state;
public:
    void update(const Ref<const VectorXd>& measured);
    void read(Ref<VectorXd> into);
};
class Tap {
    const double* first = nullptr;
public:
    void attach(Ref<const VectorXd> signal);
    double value() const { return *first; }
};

inline VectorXd iterate(const std::function<VectorXd(const VectorXd&)>& step, int times) {
    VectorXd state = VectorXd::Ones(2);
    for (int i = 0; i < times; ++i) state = step(state);
    return state;
}
inline void hand_on(Ref<MatrixXd> matrix, const std::function<void(Ref<MatrixXd>)>& visitor) { visitor(matrix); }

struct Cost {
    virtual ~Cost() = default;
    virtual Eigen::Matrix2d curvature(const Vector2d&) const { return Eigen::Matrix2d::Identity(); }
    virtual void gradient(const Vector2d& at, Ref<Vector2d> result) const = 0;
};
inline Vector2d bend(const Cost& cost, const Vector2d& at) {
    Vector2d slope = Vector2d::Zero();
    cost.gradient(at, slope);
    return cost.curvature(at) * slope;
}
inline Vector2d slope_on_a_thread(const Cost& cost, const Vector2d& at) {
    Vector2d slope = Vector2d::Zero();
    std::thread([&] { cost.gradient(at, slope); }).join();
    return slope;
}

inline std::optional<Vector2d> halved(const std::optional<Vector2d>& point) {
    return point ? std::optional<Vector2d>(*point / 2) : std::nullopt;
}
inline std::variant<int, Vector2d> either(const std::variant<int, Vector2d>& value) { return value; }
inline std::tuple<VectorXd, double> with_sum(const VectorXd& vector) { return {vector, vector.sum()}; }
inline std::map<std::string, MatrixXd> named(std::map<std::string, MatrixXd> all) { return all; }
inline std::vector<MatrixXd> listed(const std::vector<MatrixXd>& all) { return all; }

inline Eigen::Isometry3d shift(const Vector3d& by) { return Eigen::Isometry3d(Eigen::Translation3d(by)); }
inline Eigen::AffineCompact2d compact(const Eigen::AffineCompact2d& pose) { return pose; }
inline Vector3d place(const Eigen::Affine3d& pose, const Vector3d& point) { return pose * point; }
inline Eigen::Quaterniond product(const Eigen::Quaterniond& a, const Eigen::Quaterniond& b) { return a * b; }
inline Vector3d rotated(const Eigen::Quaterniond& by, const Vector3d& point) { return by * point; }
inline Eigen::Matrix3d rotation(const Eigen::Quaterniond& by) { return by.toRotationMatrix(); }
inline std::vector<Vector3d> raised(std::vector<Vector3d> points, double by) {
    for (auto& point : points) point.z() += by;
    return points;
}

// insert() leaves the result uncompressed.
inline Eigen::SparseMatrix<double> steps(int rows) {
    Eigen::SparseMatrix<double> result(rows, rows + 1);
    for (int i = 0; i < rows; ++i) result.insert(i, i + 1) = i + 1;
    return result;
}
inline Eigen::SparseMatrix<double, Eigen::RowMajor> by_rows(const Eigen::SparseMatrix<double>& given) { return given; }
inline double entry(const Ref<const Eigen::SparseMatrix<double>>& matrix, int row, int column) {
    return matrix.coeff(row, column);
}

struct Scan {
    Eigen::Isometry3d pose = Eigen::Isometry3d::Identity();
    Eigen::Quaterniond heading = Eigen::Quaterniond::Identity();
    std::vector<Vector3d> points{{1, 2, 3}, {4, 5, 6}};
    Eigen::SparseMatrix<double> links = steps(2);
    Vector3d last_placed() const { return pose * points.back(); }
};

}  // namespace dense
