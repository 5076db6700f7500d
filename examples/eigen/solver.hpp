// Least squares by the Gauss-Newton method, for a model that Python may supply.
#pragma once
#include <Eigen/Cholesky>
#include <vector>

namespace solver {

struct Model {
    virtual ~Model() = default;
    virtual Eigen::VectorXd residuals(const Eigen::VectorXd& at) const = 0;
    virtual void jacobian(const Eigen::VectorXd& at, Eigen::Ref<Eigen::MatrixXd> result) const = 0;
};

struct Solution {
    Eigen::VectorXd parameters;
    std::vector<double> errors;  // before each step
};

inline Solution solve(const Model& model, const Eigen::Ref<const Eigen::VectorXd>& start, int steps = 5) {
    Solution solution{start, {}};
    for (int step = 0; step < steps; ++step) {
        const Eigen::VectorXd residuals = model.residuals(solution.parameters);
        Eigen::MatrixXd jacobian(residuals.size(), start.size());
        model.jacobian(solution.parameters, jacobian);
        solution.errors.push_back(residuals.norm());
        solution.parameters -= (jacobian.transpose() * jacobian).llt().solve(jacobian.transpose() * residuals);
    }
    return solution;
}

}  // namespace solver
