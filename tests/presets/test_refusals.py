"""Rules that do not fit the header are refused. Nothing here is compiled."""

from pathlib import Path

import pytest

from generator._errors import BuildError
from generator._model.library import Library
from generator._parse import Headers
from generator._plan.context.request import request_for
from generator._plan.planner import Planner
from generator._toolchain import locate

HEADER = Path(__file__).parent / "checked.hpp"


@pytest.fixture(scope="module")
def headers(tmp_path_factory):
    return Headers(f'#include "{HEADER}"\n', locate(Library(headers=(HEADER,))), tmp_path_factory.mktemp("scratch"))


@pytest.fixture
def refusal(headers, loaded):
    def message(text):
        preset = loaded(f'namespaces = ["checked"]\n{text}')
        with pytest.raises(BuildError) as caught:
            Planner(headers.read(request_for(preset, ())), preset, {}).plan({})
        assert "sample.toml" in str(caught.value)
        return str(caught.value)

    return message


@pytest.mark.parametrize(
    ("name", "annotation", "cause"),
    [
        ("Machine", '@Name("checked::Other")', "does not name checked::Machine"),
        ("Machine", '@Namespace("elsewhere")', "is not where"),
        ("Machine", "@Properties(inherit=opencv.class)", "neither this preset"),
        ("Machine", "@Virtual", "no virtual methods"),
        ("Machine", "@ByVal", "does not apply"),
        ("Machine::run", "@Virtual", "does not fit"),
        ("Machine::run", "@NoException(true)", "the header does not"),
        ("Machine::run", "@Opaque", "does not apply"),
        ("Machine::run", "@Out", "list it under `parameters`"),
        ("Machine::run", "@ByRef", "no reference"),
        ("Machine::run", "@ByPtr", "no pointer"),
        ("Machine::run", "@Owned", "no pointer"),
        ("Machine::run", "@StdString", "no class"),
        ("Machine::run", "@StdVector", "no class"),
        ("Machine::run", "@Index(2)", "@Index(2)"),
        ("Machine::run", "@NoDeallocator", "@NoDeallocator"),
        ("Machine::run", '@Cast("nonsense")', "nonsense is not a type"),
        ("Machine::run", '@Cast("checked::Part")', "cannot be cast to a class"),
        ("Machine::run", "@Const({false, false, true})", "does not fit"),
        ("Machine::part", "@ByRef(true)", "lvalue reference"),
        ("Machine::copy", "@SharedPtr", "another kind of type"),
        ("Machine::copy", "@UniquePtr", "another kind of type"),
        ("Machine::copy", "@StdVector", "no vector"),
        ("Machine::find", "@ByVal", "it is a pointer"),
        ("Machine::find", "@ByPtrPtr", "no pointer to a pointer"),
        ("Machine::find", "@ByPtrRef", "no reference to a pointer"),
        ("Machine::Machine", "@ByPtrPtr", "@ByPtrPtr"),
        ("Machine::speed", "@ByPtr", "no pointer"),
        ("Mode", "@Opaque", "does not apply"),
    ],
)
def test_annotation_on_a_declaration(refusal, name, annotation, cause):
    assert cause in refusal(f"[[rule]]\nmatch = 'checked::{name}'\nannotations = ['{annotation}']")


@pytest.mark.parametrize(
    ("name", "parameter", "annotation", "cause"),
    [
        ("find", "like", "@Out", "cannot write"),
        ("find", "like", "@Disown", "no pointer to a class"),
        ("find", "data", "@Frees", "no pointer to a class"),
        ("find", "like", "@StdMove", "not const"),
        ("find", "near", "@Const", "not const"),
        ("find", "near", "@Owned", "no pointer to a pointer"),
        ("find", "near", '@Length("data")', "no number"),
        ("find", "count", '@Length("like")', "names no pointer"),
        ("find", "count", "@KeepAlive", "@KeepAlive"),
        ("find", "count", "@Inherits", "@Inherits"),
        ("find", "cuont", "@ByVal", "did you mean count?"),
        ("find", "4", "@ByVal", "no parameter 4"),
        ("fill", "part", "@ByVal", "may change it"),
        ("fill", "part", "@Out", "pass the object"),
        ("fill", "part", '@KeepAlive("result")', "@KeepAlive"),
    ],
)
def test_annotation_on_a_parameter(refusal, name, parameter, annotation, cause):
    assert cause in refusal(f"[[rule]]\nmatch = 'checked::Machine::{name}'\nparameters.{parameter} = ['{annotation}']")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("match = 'checked::Machin'", "did you mean checked::Machine?"),
        ("match = 'Machine'", "did you mean checked::Machine?"),
        ("match = 'checked::Machine::rnu'", "did you mean checked::Machine::run?"),
        ("match = 'checked::strat', skip = true", "did you mean checked::start?"),
        ("match = 'checked::Machine::run(char)'", "run(double)"),
        ("match = 'checked::Machine', members = ['rnu']", "did you mean run?"),
        ("match = 'checked::Box<nonsense>'", "checked::Box<nonsense>"),
        ("pattern = 'nothing.*', skip = true", "matches nothing"),
        ("header = 'nothing.h', skip = true", "matches nothing"),
        ("instances.f = 'checked::twice<int>(int, int)'", "instantiated"),
        ("match = 'checked::print'", "variable number of arguments"),
        ("match = 'checked::Machine', members = ['log']", "variable number of arguments"),
        ("match = 'checked::twice', name = 'double'", "instances"),
        ("match = 'checked::Box', name = 'AnyBox'", "instance"),
        ("match = 'checked::Part', name = 'Other'", "Other"),
        ("match = 'checked::Part', implicit = ['nonsense']", "nonsense is not a type"),
        ("match = 'checked::Part', iterate = { begin = 'self.size', end = '0' }", "dereferenced"),
        ("match = 'checked::Part', forwards = true", "operator->"),
        ("match = 'checked::Part', message = 'self.size'", "message"),
        ("match = 'checked::start', purify = true", "purify"),
        ("match = 'checked::start', members = ['x']", "members"),
        ("match = 'checked::inner', name = 'renamed'", "namespace"),
    ],
)
def test_rule(refusal, rule, cause):
    assert cause in refusal(f"rule = [{{ {rule} }}]")


def test_templates_entry_that_names_nothing(refusal):
    assert "checked::Bax" in refusal("templates.'checked::Bax' = 'optional'")


def test_adapter_for_no_type(refusal):
    assert "nonsense is not a type" in refusal("adapter.A = { type = 'int', applies_to = ['nonsense'] }")
