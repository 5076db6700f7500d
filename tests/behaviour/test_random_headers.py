"""Random headers give the same results from Python as from C++. CXXMIRROR_SEEDS says how many to try."""

import os
import random
import shlex
import subprocess

import pytest

from support import PACKAGES, bind_header

# Each type's samples, as C++ and Python spell them.
INT, DOUBLE, TEXT = [("7", "7"), ("-3", "-3")], [("2.5", "2.5")], [('std::string("abc")', '"abc"')]
OVERLOADABLE = {"int": INT, "double": DOUBLE, "bool": [("true", "True")], "const std::string&": TEXT}
OVERLOADABLE["Mode"] = [("Mode::On", "m.Mode.On")]
TYPES = OVERLOADABLE | {
    "signed char": [("-128", "-128")],
    "unsigned short": [("65535", "65535")],
    "const long long&": [(f"{2**40}LL", f"{2**40}")],
    "float": [("0.25f", "0.25")],
    "std::vector<int>": [("std::vector<int>{1, 2}", "[1, 2]")],
}
PRELUDE = """enum class Mode { Off, On };
namespace detail {
template <class T> long weigh(const T& v) {
    if constexpr (requires { v.size(); }) return v.size(); else return long(v);
}
}"""


class Program:
    """A header, and calls to it in both languages."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines, self.calls, self.ancestors = [PRELUDE], [], {}
        for number in range(6):
            self.add_class(f"C{number}")
        for number in range(8):
            self.add_overloads(f"f{number}", "inline", [("", "m.")])

    def add_overloads(self, name, prefix, receivers):
        for first in self.random.sample(sorted(OVERLOADABLE), self.random.randint(1, 4)):
            types = [first, *self.random.choices(sorted(TYPES), k=self.random.randint(0, 3))]
            required = self.random.randint(1, len(types))
            parameters = [
                f"{kind} p{i}" + (f" = {TYPES[kind][0][0]}" if i >= required else "") for i, kind in enumerate(types)
            ]
            total = "".join(f" + {i + 2} * detail::weigh(p{i})" for i in range(len(types)))
            self.lines.append(f"{prefix} long {name}({', '.join(parameters)}) {{ return {self.tag()}{total}; }}")
            for cpp, python in receivers:
                samples = [self.random.choice(TYPES[kind]) for kind in types[: self.random.randint(required, 4)]]
                split = self.random.randint(0, len(samples))
                arguments = [text if i < split else f"p{i}={text}" for i, (_, text) in enumerate(samples)]
                cpp_call = f"{cpp}{name}({', '.join(text for text, _ in samples)})"
                self.calls.append((cpp_call, f"{python}{name}({', '.join(arguments)})"))

    def add_class(self, name):
        bases = self.random.sample(sorted(self.ancestors), min(len(self.ancestors), self.random.randint(0, 2)))
        self.ancestors[name] = {name}.union(*(self.ancestors[base] for base in bases))
        heritage = " : " + ", ".join(f"virtual {base}" for base in bases) if bases else ""
        self.lines.append(f"struct {name}{heritage} {{ virtual ~{name}() = default; long in_{name} = {self.tag()};")
        self.lines.append(f"virtual long who() const {{ return {self.tag()}; }}")
        self.add_overloads("method", self.random.choice(["", "static"]), [(f"{name}().", f"m.{name}().")])
        self.lines.append(f"}};\ninline long ask_{name}(const {name}& c) {{ return c.who() + c.in_{name}; }}")
        self.lines.append(f"inline long nearest(const {name}&) {{ return {self.tag()}; }}")
        self.calls.append((f"nearest({name}())", f"m.nearest(m.{name}())"))
        for base in sorted(self.ancestors[name]):
            self.calls.append((f"ask_{base}({name}())", f"m.ask_{base}(m.{name}())"))
            self.calls.append((f"{name}().in_{base}", f"m.{name}().in_{base}"))

    def tag(self):
        return self.random.randrange(10**9)


def printed_by_cpp(header, namespace, calls):
    source, program = header.with_suffix(".cpp"), header.with_suffix("")
    body = "".join(f'std::printf("%ld\\n", {call});\n' for call in calls)
    source.write_text(
        f'#include <cstdio>\n#include "{header.name}"\nusing namespace {namespace};\nint main() {{\n{body}}}'
    )
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    subprocess.run([*compiler, "-std=c++20", "-w", source, "-o", program], check=True, env=environment)
    return [int(line) for line in subprocess.check_output([program], env=environment).split()]


@pytest.mark.parametrize("seed", range(int(os.environ.get("CXXMIRROR_SEEDS", "2"))))
def test_python_agrees_with_cpp(seed):
    program, name = Program(seed), f"random{seed}"
    header = PACKAGES / "random_headers" / f"{name}.hpp"
    header.parent.mkdir(parents=True, exist_ok=True)
    text = "\n".join(
        ["#pragma once\n#include <string>\n#include <vector>", f"namespace {name} {{", *program.lines, "}\n"]
    )
    if not header.exists() or header.read_text() != text:
        header.write_text(text)
    cpp_calls, python_calls = zip(*program.calls, strict=True)
    package = bind_header(header, "--namespace", name)
    expected = dict(zip(python_calls, printed_by_cpp(header, name, cpp_calls), strict=True))
    assert {call: eval(call, {"m": package}) for call in python_calls} == expected
