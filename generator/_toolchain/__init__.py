"""The native build: find the library, compile and link the shim, and put the package in place."""

from generator._toolchain.builder import ShimBuilder
from generator._toolchain.environment import locate
from generator._toolchain.workspace import Workspace

__all__ = ["ShimBuilder", "Workspace", "locate"]
