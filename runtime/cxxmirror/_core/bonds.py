"""A bond is the one `shared_ptr` count of an instance of a Python subclass. The accelerator has its twin in C.

`weak_ptr` and `shared_from_this` need Python to hold a share for as long as it holds the instance, and C++'s shares
must keep the instance. Both at once would be a cycle, so they take turns:

- Python has a share, and the count does not hold the instance.
- When Python lets go of the instance, its finalizer gives that share up. If C++ has others, the instance is *left*
  to it: the count holds it until the last share goes.
- If the instance has come back to Python by then, Python gets its share back.
"""

from __future__ import annotations

from cxxmirror._core.backend import IS_NATIVE

TYPE_CHECKING = False
if TYPE_CHECKING or not IS_NATIVE:
    from cxxmirror._core.pure_bonds import let_go, share_in
else:
    from cxxmirror._native import let_go, share_in

__all__ = ["let_go", "share_in"]
