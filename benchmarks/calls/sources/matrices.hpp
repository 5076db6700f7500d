// The commonest ways in which Eigen's matrices cross.
#pragma once
#include <Eigen/Core>

namespace matrices {

inline Eigen::Vector3d doubled(const Eigen::Vector3d& point) { return 2 * point; }
inline Eigen::Matrix3d scaling(double by) { return by * Eigen::Matrix3d::Identity(); }
inline double corner(const Eigen::Ref<const Eigen::MatrixXd>& matrix) { return matrix(matrix.rows() - 1, matrix.cols() - 1); }
inline void set_corner(Eigen::Ref<Eigen::MatrixXd> matrix, double value) { matrix(0, 0) = value; }
inline double last(const Eigen::Ref<const Eigen::VectorXd>& vector) { return vector[vector.size() - 1]; }

// It leaves the other elements unset, so that the time is the binding's.
inline Eigen::MatrixXd square(int size) {
    Eigen::MatrixXd result(size, size);
    result(0, 0) = size;
    return result;
}

struct Layer {
    Eigen::MatrixXd weights = Eigen::MatrixXd::Ones(100, 100);
};

}  // namespace matrices
