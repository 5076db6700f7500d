// Further ways in which arrays cross.
#pragma once
#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <functional>
#include <optional>
#include <tuple>
#include <vector>

namespace arrays {

inline double corner(const Eigen::MatrixXd& matrix) { return matrix(matrix.rows() - 1, matrix.cols() - 1); }
inline double viewed_corner(const Eigen::Ref<const Eigen::MatrixXd>& matrix) { return matrix(0, 0); }
inline double trace(const Eigen::Matrix3d& matrix) { return matrix.trace(); }
inline double height(const Eigen::Vector3d& point) { return point.z(); }
inline int width(const Eigen::VectorXf&) { return 4; }
inline int width(const Eigen::VectorXd&) { return 8; }
inline int first(const Eigen::VectorXi& values) { return values[0]; }
inline bool is_given(const std::optional<Eigen::Vector3d>& point) { return point.has_value(); }
inline std::tuple<Eigen::Vector3d, double> with_norm() { return {{0, 3, 4}, 5}; }
inline std::size_t count(const std::vector<Eigen::MatrixXd>& matrices) { return matrices.size(); }
inline double apply(const std::function<double(const Eigen::Vector3d&)>& cost) { return cost({1, 2, 3}); }
inline long filled(const Eigen::SparseMatrix<double>& matrix) { return matrix.nonZeros(); }
inline double last(const std::vector<double>& values) { return values.back(); }

inline Eigen::SparseMatrix<double> identity(int size) {
    Eigen::SparseMatrix<double> result(size, size);
    result.setIdentity();
    return result;
}

struct Body {
    Eigen::Vector3d position{1, 2, 3};
    Eigen::MatrixXd inertia = Eigen::MatrixXd::Identity(6, 6);
    Eigen::Block<Eigen::MatrixXd> rotational() { return inertia.block(3, 3, 3, 3); }
};

}  // namespace arrays
