"""Both back ends know the vocabulary of `_abi`."""

import re

from cxxmirror import _abi
from cxxmirror._call.wire import Converters
from support import ROOT

_ACCELERATOR = ROOT / "runtime" / "cxxmirror" / "_accelerator"


def test_the_accelerator_has_the_same_ranks():
    (ranks,) = re.findall(r"enum \{ (EXACT = .*?) \};", (_ACCELERATOR / "wire.h").read_text())
    expected = {name: value for name, value in vars(_abi).items() if type(value) is int and name != "ABI"}
    assert {name: int(value) for name, value in re.findall(r"(\w+) = (\d+)", ranks)} == expected


def test_every_kind_of_wire_has_a_converter(twins):
    assert set(Converters(twins._library)._kinds) == set(_abi.WIRES)


def test_the_accelerator_names_only_kinds_that_exist():
    sources = "".join(path.read_text() for path in _ACCELERATOR.glob("*.c"))
    tables = "".join(re.findall(r"^const Kind \w+\[\] = \{$.*?^\};", sources, re.MULTILINE | re.DOTALL))
    kinds = set(re.findall(r'\{"([a-z ]+)"', tables))
    assert {"int", "shared", "codec"} <= kinds <= set(_abi.WIRES)
