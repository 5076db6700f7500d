"""Fits a decaying curve with a solver that is written with Eigen, and bound with no preset:

python -m generator build --header examples/eigen/solver.hpp --name solver --style plain --pkg-config eigen3
python -m examples.eigen.fit
"""

import numpy as np
from numpy.typing import NDArray

from generated import solver

TIMES = np.linspace(0, 4, 50)
MEASURED = 2 * np.exp(-0.7 * TIMES)


class Decay(solver.Model):
    def residuals(self, at: NDArray[np.float64]) -> NDArray[np.float64]:
        height, decay = at.tolist()
        return np.asarray(height * np.exp(-decay * TIMES) - MEASURED)

    def jacobian(self, at: NDArray[np.float64], result: NDArray[np.float64]) -> None:
        height, decay = at
        result[:, 0] = np.exp(-decay * TIMES)
        result[:, 1] = -height * TIMES * result[:, 0]


solution = solver.solve(Decay(), [1.5, 0.5], steps=4)
print("height {:.2f}, decay {:.2f}".format(*solution.parameters))
if (np.diff(np.asarray(solution.errors)) < 0).all():
    print("the residual fell at every step")
