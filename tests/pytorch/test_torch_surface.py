"""The package against the declarations of JavaCPP's five pages: each is mirrored, and each can be called."""

import json

import pytest
import torch
from torch_model import load_model
from torch_support import PACKAGE, PAGES, SURFACE, handle, new_ref, optionals, pt

import cxxmirror
from generator._cli import main
from generator._preset import loading


def sizes_and_strides():
    made = pt.SizesAndStrides()
    made.set_sizes(2, 3)
    return made


def exchanged():
    operand = pt.OperandInfo(handle(torch.ones(2)))
    operand.exchange_tensor(handle(torch.ones(3)))
    return operand


# A usable value of each type on the pages. Those of the five classes also serve as receivers.
VALUES = {
    "BackendMetaRef": new_ref,
    "OperandInfo": lambda: pt.OperandInfo(handle(torch.ones(2))),
    "SizesAndStrides": sizes_and_strides,
    "TensorOptionalArrayRef": lambda: pt.TensorOptionalArrayRef(optionals(), 3),
    "buffer_iterator": lambda: pt.buffer_iterator(load_model(), True, False),
    "BackendMeta": lambda: new_ref().release(),
    "DeviceOptional": lambda: pt.DeviceOptional(pt.Device("cpu")),
    "DontIncreaseRefcount": pt.DontIncreaseRefcount,
    "JitModule": load_model,
    "LongArrayRef": lambda: sizes_and_strides().sizes_arrayref(),
    "Pointer": lambda: cxxmirror.Pointer(1024),
    "PointerPointer": cxxmirror.PointerPointer,
    "ScalarType": lambda: pt.ScalarType.Int,
    "SymDimVector": lambda: pt.OperandInfo().stride_bytes(),
    "TensorBaseMaybeOwned": lambda: handle(torch.ones(4)),
    "TensorOptional": optionals,
    "boolean": lambda: False,
    "int": lambda: 0,
    "long": lambda: 1,
}
# Members that need more than any value of the right type.
ARGUMENTS = {
    "static BackendMetaRef unsafe_steal_from_new(BackendMeta)": lambda: [pt.BackendMeta()],
    "static BackendMetaRef unsafe_adapt_non_heap_allocated(BackendMeta, long)": lambda: [pt.BackendMeta(), 1],
    "TensorOptionalArrayRef(TensorOptional, TensorOptional)": lambda: [data := optionals(), data.getPointer(2)],
    "void resizeSlowPath(long, long)": lambda: [7, 2],
    "void set_sizes(long...)": lambda: [4, 5],
    "void set_strides(long...)": lambda: [5, 1],
}
RESULTS = {"void": type(None), "boolean": bool, "long": int, "SymDimVector": pt.StrideVector}
MEMBERS = [
    pytest.param(page.name, member, id=f"{page.name}: {member.signature}") for page in PAGES for member in page.members
]


def receiver_for(owner, member):
    if member.static:
        return getattr(pt, owner)
    if member.name in ("position", "getPointer"):
        return getattr(pt, owner)(2)
    if member.signature == "Pointer data()":
        return pt.OperandInfo().data(VALUES["Pointer"]())
    return exchanged() if member.name == "restore_original_tensor" else VALUES[owner]()


@pytest.mark.parametrize(("owner", "member"), MEMBERS)
def test_every_documented_member_gives_its_documented_type(owner, member):
    if member.signature in ARGUMENTS:
        arguments = ARGUMENTS[member.signature]()
    else:
        arguments = [VALUES[parameter.type]() for parameter in member.parameters]
    target = getattr(receiver_for(owner, member), member.name) if member.result else getattr(pt, owner)
    result = member.result or owner
    expected = RESULTS.get(result) or getattr(cxxmirror, result, None) or getattr(pt, result)
    assert isinstance(target(*arguments), expected)


def mirror(capsys, *pages):
    status = main(["mirror", *map(str, pages), "--package", PACKAGE, "--json"])
    findings = [each for result in json.loads(capsys.readouterr().out)["classes"] for each in result["findings"]]
    return status, {each["member"]: each["status"] for each in findings if each["status"] != "mirrored"}


def test_nothing_is_missing_and_only_stride_bytes_differs(capsys):
    assert len(MEMBERS) == 110
    departures = ["SymDimVector stride_bytes()", "OperandInfo stride_bytes(SymDimVector)"]
    assert mirror(capsys, *SURFACE) == (0, dict.fromkeys(departures, "differs on purpose"))


def test_an_added_method_and_an_added_overload_are_missing(capsys, tmp_path):
    text = next(path for path in SURFACE if path.stem == "SizesAndStrides").read_text(encoding="utf-8")
    (tmp_path / "page.txt").write_text(f"{text}public void shrink()\npublic void resize(boolean grow)\n")
    assert mirror(capsys, tmp_path / "page.txt") == (1, {"void shrink()": "missing", "void resize(boolean)": "missing"})


def test_the_preset_emitted_from_the_pages_loads(tmp_path):
    path = tmp_path / "five.toml"
    assert main(["mirror", *map(str, SURFACE), "--emit-preset", str(path)]) == 0
    assert {rule.table.name for rule in loading.load(str(path)).rules} >= {page.name for page in PAGES}
