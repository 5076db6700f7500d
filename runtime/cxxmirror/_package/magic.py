"""The `%%cxx` cell magic of IPython."""

from __future__ import annotations

import ast
from contextlib import ExitStack
from typing import Any

from cxxmirror._core.output import redirect_output
from cxxmirror._package.loading import load


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext cxxmirror` calls."""

    def cxx(line: str, cell: str) -> None:
        """Compile the cell as C++, and put its names into the notebook.

        The first line may have keywords of `cxxmirror.load`, as in `%%cxx link=["z"], std="c++17"`.
        """
        package = load(source=cell, **{"name": "cell", **_keywords(line)})
        names = (name for name in dir(package) if not name.startswith("_") and name != "cxxmirror")
        shell.push({name: getattr(package, name) for name in names})

    redirection = ExitStack()
    shell.register_magic_function(cxx, "cell")
    shell.events.register("pre_run_cell", lambda *_: redirection.enter_context(redirect_output()))
    shell.events.register("post_run_cell", lambda *_: redirection.close())


def _keywords(line: str) -> dict[str, Any]:
    try:
        call = ast.parse(f"load({line})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args and all(each.arg for each in call.keywords):
            return {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    except (SyntaxError, ValueError):
        pass
    raise ValueError(f'%%cxx takes keywords with literal values, such as link=["z"], not: {line}')
