"""The TOML format of a preset."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT = 1

Shape = Literal[
    "sequence", "set", "map", "span", "array_ref", "optional", "tuple", "variant", "string", "string_view", "complex"
]
Style = Literal["python", "plain", "javacpp"]

_INFERRED = "libclang infers it from the header"
# JavaCPP's Info fields that have no key here.
NOT_NEEDED = {
    "cppNames": "it is spelled `match`",
    "javaNames": "it is spelled `name`",
    "pointerTypes": "`name` names a class, and naming a template instance instantiates it",
    "valueTypes": f"{_INFERRED}; an [adapter] gives a type another Python form",
    "cppTypes": f"{_INFERRED}, with macros and typedefs resolved",
    "cast": _INFERRED,
    "define": "the real preprocessor runs: use `defines` under [library], and `match` for a container instance",
    "upcast": _INFERRED,
    "enumerate": "every enum is an IntEnum",
    "objectify": "it concerns the JVM only: free functions are attributes of a module",
    "friendly": "friend operators are always methods",
    "beanify": "it concerns the JVM only: the python style gives properties",
    "translate": "the compiler evaluates macros and enumerators",
    "javaText": "it concerns the JVM only: use `base` with a Python helper",
    "cppText": "the real compiler reads the header: use `defines` or a C++ helper",
    "linePatterns": "libclang reads whole headers: use `skip`",
    "skipDefaults": "it is spelled `skip_defaults`",
}


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, use_attribute_docstrings=True)


class LibraryTable(_Table):
    """Where the library is. Paths are relative to the preset's file."""

    headers: list[str] = []
    """Files, or include names such as box2d/box2d.h."""
    include_paths: list[str] = []
    defines: list[str] = []
    """NAME or NAME=VALUE."""
    link: list[str] = []
    """Library names, as for -l, or files."""
    link_paths: list[str] = []
    pkg_config: list[str] = []
    compile_commands: str | None = None
    """A compile_commands.json to take flags from."""
    sources: list[str] = []
    """C or C++ files to compile into the shim."""
    std: str | None = None
    flags: list[str] = []
    link_flags: list[str] = []
    python_package: str | None = None
    """An installed Python package that holds the library."""
    package_include_paths: list[str] = []
    package_link_paths: list[str] = []


class Accepted(_Table):
    """Another Python class that may be passed for this one."""

    python: str
    """module.Class, or the name of a class of this package."""
    convert: str
    """The class method that converts it."""


class Range(_Table):
    """C++ expressions of `self` that give the ends of an iteration."""

    begin: str
    end: str


class Settings(_Table):
    """What a rule says about the declarations that it matches."""

    name: str | None = None
    """The Python name."""
    skip: bool = False
    optional: bool = False
    """The rule may match nothing, and what it matches may be left out."""
    annotations: list[str] = []
    parameters: dict[str, list[str]] = {}
    """Annotations by parameter name or position."""
    skip_defaults: bool = False
    """Every argument must be given."""
    immutable: bool = False
    """Data members get no setter."""
    differs: str | None = None
    """Why this departs from a JavaCPP page, for the mirror command."""


class RuleTable(Settings):
    """A rule matches by `match`, by `pattern` or by `header`."""

    match: str | list[str] = []
    """Qualified C++ names, signatures or template instances."""
    pattern: str | None = None
    """A regular expression for the whole qualified name."""
    header: str | None = None
    """A glob for the include name."""
    members: list[str] | None = None
    """The only members to bind, beside those under `member`."""
    member: dict[str, Settings] = {}
    """Rules for members, by name or signature."""
    instances: dict[str, str | list[str]] = {}
    """Function template instances in this class or namespace, by Python name."""
    base: str | None = None
    """A class of a Python helper, as module.Class, to add as a base."""
    flatten: bool = False
    """Derived classes repeat this class's members instead of deriving from it."""
    purify: bool = False
    """No constructors."""
    virtualize: bool | None = None
    """Whether Python subclasses can override its virtual methods."""
    view: bool | None = None
    """Whether its objects point into memory that something else owns."""
    sequence: bool | None = None
    """False when size() and operator[] do not make it a sequence."""
    iterate: Range | None = None
    implicit: list[str] = []
    """C++ types that convert to it through a constructor template. A std::tuple or std::array may be spread."""
    forwards: bool = False
    """Its constructor template passes its arguments to the class that operator-> leads to."""
    accepts: list[Accepted] = []
    exception: str | None = None
    """The built-in Python exception that stands for it."""
    message: str | None = None
    """A C++ expression of `self` that gives the exception's text."""


class AdapterTable(_Table):
    """Gives a C++ type the Python form of another `type`, or that of an array with this `data`.

    Its C++ expressions concern `value`, and call the adapted type `Target`.
    """

    type: str | None = None
    """The C++ type whose Python form is wanted."""
    to_cpp: str | None = None
    from_cpp: str | None = None
    applies_to: list[str] = []
    """Types to adapt everywhere, with no annotation."""
    matches: list[str] = []
    """Globs for the names of classes and templates to adapt everywhere. What they match gets no class."""
    when: str | None = None
    """A C++ constant that must compile and be true for a type that `matches`."""
    written_as: list[str] = []
    """Typedefs in a namespace. With these, it adapts only the parameters that are declared through one of them."""
    include: str | None = None
    """A header for its expressions. It is compiled only where they are, and is not bound."""
    optional: bool = False
    """Where it does not compile, the declaration is left out and the build goes on."""
    python: str | None = None
    """A class in a module beside this file, as module.Class, that converts the Python form of `type` further."""
    data: str | None = None
    """A pointer to the first element."""
    shape: list[str] | str | None = None
    """The length of each axis, or one expression that gives a cxm::Sizes."""
    strides: list[str] | str | None = None
    """In elements, and in the same form. The default is C order."""
    extents: list[str | int] | None = None
    """The length that each axis must have: a C++ constant, or -1 for any."""
    dtypes: list[str] = []
    """The dtypes that it may have, where its type does not say."""
    dtype: str | None = None
    """The position in `dtypes` of the one that it has."""
    make: str | None = None
    """An object with the shape of the array `value`, to copy the elements into."""
    layout: str | None = None
    """A cxm::Layout that the array must have for `to_cpp`. The default is cxm::kCOrder."""
    memory: Literal["owned", "shared", "viewed"] = "owned"
    """Whether the elements are the object's, are shared by its copies, or are something else's."""
    fleeting: str | None = None
    """Whether a copy of a shared or viewing object would fail to keep these elements."""
    read_only: str | None = None
    """Whether the elements must not be written, where their type does not say."""
    column: bool = False
    """An array of one dimension is taken as a column."""

    @property
    def is_matching(self) -> bool:
        """Whether the compiler is asked about each type that it may adapt."""
        return bool(self.matches) or self.data is not None


class BracketText(_Table):
    """C++ text, which is looked up in the template's namespace."""

    text: str


class FrozenTable(_Table):
    """One use of a template, as `freeze` writes it."""

    kind: str
    name: str = ""
    of: str = ""
    """The class that it belongs to."""
    brackets: list[str | BracketText] = []
    arguments: list[str] = []
    keywords: list[str] = []
    """The names of the last arguments."""


class Helpers(_Table):
    cpp: list[str] = []
    """Headers that are read and bound with the library's own."""
    python: list[str] = []
    """Modules that are copied into the package, which exports what their __all__ lists."""
    exports: dict[str, list[str]] = {}
    """By a module of the package, such as `io.png`: further names for it, each as module.name of a Python helper."""


class PlatformTable(LibraryTable):
    """Settings that replace those of [library], and further rules."""

    rule: list[RuleTable] = []


class RuleFile(_Table):
    """A file that presets share through `include`."""

    format: Literal[1]
    """The version of this format."""
    include: list[str] = []
    use: list[str] = []
    """Bundled sets of conversions, such as numpy."""
    automatic: bool = False
    """For a bundled set of conversions: the plain style uses it unasked."""
    foreign_headers: list[str] = []
    """Globs for the include names of another library, which is not bound for its own sake."""
    library: LibraryTable = LibraryTable()
    platform: dict[str, PlatformTable] = {}
    """By a prefix of the platform's name, such as linux or linux-x86_64."""
    helpers: Helpers = Helpers()
    templates: dict[str, Shape] = {}
    """The library's own templates and classes that cross as Python values."""
    adapter: dict[str, AdapterTable] = {}
    frozen: list[FrozenTable] = []
    """The instances to build ahead."""
    rule: list[RuleTable] = []


class PresetFile(RuleFile):
    """A cxxmirror preset."""

    name: str
    """The name of the generated package."""
    description: str = ""
    style: Style = "python"
    inherit: list[str] = []
    """Presets whose classes this package reuses: bundled names or files."""
    namespaces: list[str] = []
    """Bound whole, at the package's top level. A later one wins a clash."""
    discover: bool = True
    """False binds only what rules name."""
    alias_instances: bool = True
    """False leaves the instances that only aliases name until they are used."""
    macros: bool = True
    docstrings: bool = True
    """Whether the headers' comments become docstrings."""
    virtualize: bool = Field(default=True, description="The default for the rule key of the same name.")


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **PresetFile.model_json_schema()}
