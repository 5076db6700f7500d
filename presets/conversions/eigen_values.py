"""The Python forms of Eigen's quaternions and sparse matrices."""

from __future__ import annotations

import importlib
import math
import sys
from typing import TYPE_CHECKING, Any, Self, overload

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def _imported(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        name = module.partition(".")[0]
        shown = {"numpy": "NumPy", "scipy": "SciPy"}[name]
        raise ImportError(f"this call needs {shown}: install it with `pip install {name}` ({error})") from error


def _is_quaternion(value: object) -> bool:
    """Each package has classes of its own."""
    return hasattr(type(value), "_wxyz")


class _Quaternion:
    __slots__ = ("_wxyz",)
    _DTYPE = ""
    __array_ufunc__ = None  # `array * quaternion` has no meaning

    def __init__(self, w: float, x: float, y: float, z: float) -> None:
        self._wxyz = (float(w), float(x), float(y), float(z))

    @classmethod
    def from_cpp(cls, value: tuple[float, float, float, float]) -> Self:
        return cls(*value)

    @staticmethod
    def to_cpp(value: Any) -> Any:
        return value._wxyz if _is_quaternion(value) else NotImplemented

    @classmethod
    def Identity(cls) -> Self:
        return cls(1, 0, 0, 0)

    def w(self) -> float:
        return self._wxyz[0]

    def x(self) -> float:
        return self._wxyz[1]

    def y(self) -> float:
        return self._wxyz[2]

    def z(self) -> float:
        return self._wxyz[3]

    def coeffs(self) -> NDArray[Any]:
        """A copy of x, y, z and w, in the order that Eigen stores them."""
        return self._array([*self._wxyz[1:], self.w()])

    def norm(self) -> float:
        return math.hypot(*self._wxyz)

    def normalized(self) -> Self:
        norm = self.norm() or 1.0
        return type(self)(*(each / norm for each in self._wxyz))

    def conjugate(self) -> Self:
        w, x, y, z = self._wxyz
        return type(self)(w, -x, -y, -z)

    def inverse(self) -> Self:
        squared = self.norm() ** 2 or 1.0
        return type(self)(*(each / squared for each in self.conjugate()._wxyz))

    def toRotationMatrix(self) -> NDArray[Any]:
        """As in Eigen, the quaternion is taken to be normalized."""
        w, x, y, z = self._wxyz
        return self._array(
            [
                [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
                [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
                [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
            ]
        )

    def _array(self, values: list[Any]) -> NDArray[Any]:
        array: NDArray[Any] = _imported("numpy").array(values, self._DTYPE)
        return array

    @overload
    def __mul__(self, other: _Quaternion) -> Self: ...
    @overload
    def __mul__(self, other: ArrayLike) -> NDArray[Any]: ...
    def __mul__(self, other: Any) -> Any:
        """The product with a quaternion, or a vector rotated."""
        if _is_quaternion(other):
            (w, x, y, z), (a, b, c, d) = self._wxyz, other._wxyz
            return type(self)(
                w * a - x * b - y * c - z * d,
                w * b + x * a + y * d - z * c,
                w * c - x * d + y * a + z * b,
                w * d + x * c - y * b + z * a,
            )
        vector = _imported("numpy").asarray(other)
        if not vector.shape or vector.dtype.kind not in "biuf":
            return NotImplemented
        if vector.shape not in ((3,), (3, 1)):
            raise TypeError(f"a quaternion rotates a vector of shape (3,), not {vector.shape}")
        return self.toRotationMatrix() @ vector.reshape(3).astype(self._DTYPE)

    def __eq__(self, other: Any) -> bool:
        return self._wxyz == other._wxyz if _is_quaternion(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._wxyz)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._wxyz}"


class Quaterniond(_Quaternion):
    """Eigen::Quaterniond, as a value that does not change."""

    __slots__ = ()
    _DTYPE = "float64"


class Quaternionf(_Quaternion):
    """Eigen::Quaternionf, as a value that does not change."""

    __slots__ = ()
    _DTYPE = "float32"


class _Sparse:
    """Between SciPy and `Compressed` in eigen.hpp."""

    @staticmethod
    def from_cpp(value: tuple[Any, ...]) -> Any:
        by_rows, rows, columns, *arrays = value
        sparse = _imported("scipy.sparse")
        return (sparse.csr_array if by_rows else sparse.csc_array)(tuple(arrays), shape=(rows, columns))

    @staticmethod
    def to_cpp(value: Any) -> Any:
        sparse = sys.modules.get("scipy.sparse")
        if sparse is None or not sparse.issparse(value) or value.ndim != 2:
            return NotImplemented
        matrix = value if value.format == "csr" else value.tocsc()
        if not matrix.has_canonical_format:  # Eigen counts on sorted indices, each of them once.
            matrix = matrix.copy()
            matrix.sum_duplicates()
        return (matrix.format == "csr", *matrix.shape, matrix.data, matrix.indices, matrix.indptr)
