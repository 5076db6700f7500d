"""Running one program, statement by statement, on a package and on the model."""

import gc
import re
import sys
from contextlib import nullcontext

import cxxmirror
from stress.modelled import model
from stress.modelled.world import Cursor, Handle, Promise, Valid, World

VARIABLE = re.compile(r"\bv\d+\b")
ASSIGNMENT = re.compile(r"(v\d+) = ")
FAILING = "with failure(): "
FIELDS = {
    "Box": "item vec deq lst ordered hashed keys fixed pair maybe either sole rows groups owned solos pins",
    "Item": "n name part parts",
    "Node": "n name part parts",
    **dict.fromkeys(("Part", "Solo", "Pinned", "Key"), "n name"),
}


class Disagreement(Exception):
    """The package did what the rules do not allow."""


def bare(value):
    return (value.value() if value.has_value() else None) if isinstance(value, cxxmirror.Optional) else value


def read(wrapper):
    """All that can be reached from a wrapper, in the form of the model's `value`."""
    kind = type(wrapper).__name__
    if wrapper is None or isinstance(wrapper, int | str):
        return wrapper
    if kind == "Document":
        return read(wrapper.root())
    if kind not in FIELDS:
        is_map = hasattr(wrapper, "items")
        return {key: read(each) for key, each in wrapper.items()} if is_map else [read(each) for each in wrapper]
    fields = {name: read(bare(getattr(wrapper, name))) for name in FIELDS[kind].split()}
    return fields | {"nodes": [read(wrapper.child(at)) for at in range(wrapper.count())]} if kind == "Node" else fields


def difference(found, expected, path=""):
    if type(found) is type(expected) and isinstance(found, list | dict) and len(found) == len(expected):
        for key in range(len(found)) if isinstance(found, list) else found.keys() & expected.keys():
            if found[key] != expected[key]:
                return difference(found[key], expected[key], f"{path}[{key!r}]")
    return f"{path} is {found!r:.200}, and should be {expected!r:.200}"


def bury(wrapper):
    """Leave it to the collector."""
    cycle = [wrapper]
    cycle.append(cycle)


def failing(_):
    raise ZeroDivisionError


class Run:
    def __init__(self, package, style):
        self.package, self.world = package, World(style)
        self.real = {}
        self.unraisable = []
        shared = {"bare": bare, "scrambled": lambda each: each.n * 7919 % 1009, "failing": failing}
        self._real_names = {"m": package, "bury": bury, "collect": gc.collect, "failure": nullcontext, **shared}
        self._model_names = {"m": model.package(self.world), "bury": id, "collect": int, **shared}
        self._alive = package.alive()
        sys.unraisablehook = lambda report: self.unraisable.append(repr(report.exc_value))

    def applies(self, statement):
        """Whether C++ defines what it does, which the model finds out by trying it."""
        variables = self.world.variables
        if any(name not in variables for name in self._used(statement)):
            return False
        if statement.startswith((FAILING, "look(")):
            return True
        self.world.is_trial = True
        try:
            exec(statement, self._model_names, dict(variables))
        except Valid:
            pass
        except (LookupError, ValueError, AttributeError, TypeError):
            return False
        finally:
            self.world.is_trial = False
        return True

    def step(self, statement):
        if statement.startswith("look("):
            self._look(statement[5:-1])
        else:
            self._execute(statement)
        self.world.settle()
        for name, handle in list(self.world.variables.items()):
            if handle.promise in (Promise.RIGHT_ONCE, Promise.SAFE):
                self._look(name)
                del self.real[name], self.world.variables[name]
                self.world.settle()
        if self.unraisable:
            raise Disagreement(f"an error had no caller: {self.unraisable[0]}")

    def finish(self):
        """Every wrapper is still as promised, and every object is destroyed once."""
        for name in list(self.world.variables):
            self._look(name)
        self.real.clear()
        for _ in range(3):
            if self.package.alive() != self._alive:
                gc.collect()
        if left := self.package.alive() - self._alive:
            raise Disagreement(f"at the end, {left} more objects were made than destroyed")
        if self.unraisable:
            raise Disagreement(f"an error had no caller: {self.unraisable[0]}")

    @staticmethod
    def _used(statement):
        taken = ASSIGNMENT.match(statement)
        return VARIABLE.findall(statement[taken.end() :] if taken else statement)

    def _execute(self, statement):
        variables = self.world.variables
        is_use = not re.fullmatch(r"(bury\(\w+\); )?del \w+|\w+\.close\(\)", statement)
        promise = max((variables[name].promise for name in self._used(statement) if is_use), default=Promise.RIGHT)
        error = self._try(statement)
        if statement.startswith(FAILING):
            if error is None and ".sort(" not in statement:  # An empty list sorts whatever the key does.
                raise Disagreement("a change that must fail did not")
        elif error is not None:
            if promise is Promise.RIGHT or not error.startswith("ValueError"):
                raise Disagreement(f"it raised {error}")
            if "next(" in statement:  # An iterator that has raised may be over, as a generator is.
                variables[self._used(statement)[0]].lower(Promise.SAFE)
        elif promise is Promise.RAISES:
            raise Disagreement("it used a wrapper that has ended, and did not raise ValueError")
        else:
            exec(statement, self._model_names, variables)
            if taken := ASSIGNMENT.match(statement):
                self._note(taken[1])

    def _try(self, statement):
        """Returns the text of an error, whose traceback would hold wrappers."""
        try:
            if ".push_vec(" in statement:
                self.world.observed = eval(statement, self._real_names, self.real)
            else:
                self.world.observed = exec(statement, self._real_names, self.real)
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        return None

    def _note(self, name):
        variables, real = self.world.variables, self.real
        if (variables[name] is None) != (real[name] is None):
            raise Disagreement(f"it gave {'no' if real[name] is None else 'an'} element, unlike a list")
        if not isinstance(variables[name], Handle):
            del variables[name], real[name]
        elif same := next((other for other in real if other != name and real[other] is real[name]), None):
            if variables[same].object is not variables[name].object:
                raise Disagreement(f"it gave {same}, the wrapper of another object")
            variables[name] = variables[same]

    def _look(self, name):
        handle = self.world.variables[name]
        if isinstance(handle, Cursor):
            return
        try:
            found = read(self.real[name])
        except ValueError as error:
            if handle.promise in (Promise.RIGHT, Promise.RIGHT_ONCE):
                raise Disagreement(f"{name} is alive, but reading it raised ValueError: {error}") from None
            return
        except Exception as error:
            raise Disagreement(f"reading {name} raised {type(error).__name__}: {error}") from None
        if handle.promise is Promise.RAISES:
            raise Disagreement(f"{name} has ended, but reading it did not raise ValueError")
        if handle.promise is not Promise.SAFE and found != handle.object.value():
            raise Disagreement(f"a wrong value: {difference(found, handle.object.value(), name)}")
