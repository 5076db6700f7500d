"""The native build: find the library, compile and link the shim, and put the package in place."""

from generator._native.builder import ShimBuilder
from generator._native.environment import locate
from generator._native.workspace import Workspace

__all__ = ["ShimBuilder", "Workspace", "locate"]
