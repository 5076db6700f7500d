"""What is known by name about the C and C++ standard libraries."""

from __future__ import annotations

import re

from generator._model.value_types import INERT
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import RECORDS, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of

# Members and free functions that reach elements without running any of their code.
ACCESSORS = frozenset(
    """
    addressof as_const at back begin c_str capacity cbegin cend data declval empty end forward front get get_if
    has_value holds_alternative index launder length move operator* operator-> operator[] rbegin rend size top
    use_count value
    """.split()
) | {"operator bool"}

ALGORITHMS = frozenset(
    """
    accumulate advance bit_cast clamp copy copy_n count distance duration_cast equal exchange fill fill_n find
    lexicographical_compare lower_bound make_optional make_pair make_tuple max max_element min min_element next prev
    reverse sort stod stof stoi stol stoll stoul stoull swap tie to_string upper_bound
    """.split()
)

_C_FUNCTION = re.compile(
    r"""
    __builtin_\w+ | operator\ (new|delete)(\[\])? | malloc | calloc | realloc | free | aligned_alloc | posix_memalign
    | w?mem(cpy|move|set|cmp|chr) | (str|wcs)(n?(len|cpy|cat|cmp|casecmp|dup)|r?chr|str|c?spn|pbrk|to(d|f|ld|u?ll?))
    | ato(i|l|ll|f) | v?sn?printf | is(alnum|alpha|digit|xdigit|lower|upper|space|print|punct|cntrl) | to(lower|upper)
    | l{0,2}abs | l{0,2}div | is(nan|inf|finite|normal) | signbit | fpclassify
    | __errno_location | is_constant_evaluated
    | ( a?(sin|cos|tan)h? | atan2 | exp(2|m1)? | log(2|10|1p|b)? | pow | sqrt | cbrt | hypot | erfc? | [lt]gamma | ceil
      | floor | trunc | l{0,2}(round|rint) | nearbyint | fmod | remainder | fabs | fmin | fmax | fma | fdim | copysign
      | nextafter | frexp | ldexp | modf | scalbn )[fl]?
    """,
    re.VERBOSE,
)

# Classes whose operations do no more than allocate and handle their elements, with the bases and iterators that
# implement them.
_CONTAINER = re.compile(
    r"""
    _*( basic_string(_view)? | char_traits | vector | array | deque | (forward_)?list | (unordered_)?(multi)?(map|set)
    | stack | queue | pair | tuple | optional | nullopt_t | variant | monostate | span | initializer_list | bitset
    | ratio | numeric_limits | integral_constant | reference_wrapper | unique_ptr
    | default_delete | (new_)?allocator | less | greater | equal_to | hash | (strong|weak|partial)_ordering | unspec
    | (vector|deque|list|optional|variant)_base | bit_reference | \w*iter(ator)?(_base)? )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ADAPTOR = re.compile(r"(reverse|move|counted|common|basic_const)_iterator")
_BORROWING = re.compile(r"allocator|iter|span|view|reference|initializer_list|less|greater|equal_to|hash|limits")


def is_harmless_c_function(name: str) -> bool:
    return _C_FUNCTION.fullmatch(name) is not None


def _standard_name(record: Cursor) -> str:
    return record.name if record.kind in RECORDS and is_reserved(namespace_of(record)) else ""


def is_container(record: Cursor) -> bool:
    name = _standard_name(record)
    if name in INERT:
        return True
    return _CONTAINER.fullmatch(name) is not None and re.search("stream|directory|insert", name) is None


def is_iterator(record: Cursor) -> bool:
    return "iter" in _standard_name(record).lower()


def is_plain_iterator(type_: ClangType) -> bool:
    """Whether it walks memory or a standard container. An adaptor's or a view's may run the library's code."""
    if type_.kind != TypeKind.RECORD:
        return type_.kind == TypeKind.POINTER
    record = type_.declaration
    is_nested = record.parent is not None and record.parent.kind in RECORDS
    if not (is_iterator(record) and is_container(record)) or is_nested or "regex" in record.name:
        return False
    return _ADAPTOR.fullmatch(record.name) is None or is_plain_iterator(type_.template_arguments()[0].canonical)


def is_keyed(record: Cursor) -> bool:
    return re.fullmatch(r"(unordered_)?(multi)?(map|set)", _standard_name(record)) is not None


def is_atomic(record: Cursor) -> bool:
    return _standard_name(record).lstrip("_").startswith("atomic")


def is_shared_pointer(record: Cursor) -> bool:
    return _standard_name(record).lstrip("_").startswith("shared_ptr")


def owned_arguments(container: ClangType) -> list[ClangType]:
    """The template arguments that a container holds objects of."""
    if _BORROWING.search(container.declaration.name):
        return []
    return [argument for argument in container.template_arguments() if argument.kind != TypeKind.INVALID]
