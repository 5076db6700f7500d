"""Reading a preset, before any header is."""

import re
from dataclasses import replace

import pytest

from generator._errors import BuildError
from generator._preset import annotations, schema
from generator._preset.loading import MAX_PRESET_BYTES, load
from generator._preset.signatures import Signature


def refused(cause):
    return pytest.raises(BuildError, match=re.escape(cause))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stlye = 'python'", "unknown key `stlye`; did you mean style?"),
        ("library.header = []", "did you mean headers?"),
        ("sources = []", "it belongs in another table"),
        ("style = 'java'", "'python', 'plain' or 'javacpp'"),
        ("library.headers = 'a.h'", "`library.headers` is a list: write ['a.h']"),
        ("library = 'a.h'", "`library` must be a table"),
        ("[rule]\nmatch = 'f'", "write [[rule]]"),
        ("[[rule]]\nmatch = 'f'\nskp = true", "rule 1 (f): unknown key `skp`; did you mean skip?"),
        ("[[rule]]\nmatch = 5", "`match`: Input should be a valid string"),
        ("[[rule]]\nskip = true", "a rule needs `match`"),
        ("rule = [1]", "must be a table"),
        ("rule = [{ match = 'f', name = 'a b' }]", "cannot be a Python name"),
        ("rule = [{ pattern = '(' }]", "no regular expression"),
        ("rule = [{ match = 'f', pattern = 'f' }]", "do not go with"),
        ("rule = [{ match = 'E', exception = 'KeyErorr' }]", "did you mean KeyError?"),
        ("rule = [{ match = 'E', exception = 'UnicodeDecodeError' }]", "takes a message"),
        ("rule = [{ match = 'f', parameters.x = ['@Opaque'] }]", "does not apply to a parameter"),
        ("rule = [{ match = 'f', parameters.x = ['@KeepAlive(\"self\")'] }]", 'the only value is "result"'),
        ("rule = [{ match = 'C', base = 'glue.Base' }]", "no module.Class of a Python helper"),
        ("[platform.linx]", "unknown platform linx"),
        ("include = ['none.toml']", "none.toml does not exist"),
        ("include = ['sample.toml']", "unknown key `name`"),
        ("inherit = ['sample.toml']", "inherits from itself"),
        ("inherit = ['pytorhc']", "did you mean pytorch?"),
        ("helpers.cpp = ['none.hpp']", "none.hpp does not exist"),
        ("name = 'twice'", "not valid TOML"),
    ],
)
def test_bad_text(loaded, text, cause):
    with refused(cause):
        loaded(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@ByRf", "unknown annotation @ByRf; did you mean @ByRef?"),
        ("ByRef", "is not an annotation"),
        ('@Cast("int"', "is not an annotation"),
        ("@Cast", "takes 1 to 3 strings"),
        ("@Cast(int)", "must be strings"),
        ("@Name", "takes one string"),
        ('@ByRef("true")', "takes at most one boolean"),
        ("@Opaque(1)", "takes no value"),
        ('@Precondition("x", mesage="y")', "did you mean message?"),
        ('@Adapter("Missing")', "there is no [adapter.Missing]"),
        *((f"@{name}", f"not needed: {reason}") for name, reason in annotations.NOT_NEEDED.items()),
        *((f'@ByVal({name}="x")', f"not needed: {why}") for name, why in annotations.OPTIONS_NOT_NEEDED.items()),
    ],
)
def test_bad_annotation(loaded, text, cause):
    with refused(cause):
        loaded(f"[[rule]]\nmatch = 'f'\nannotations = ['{text}']")


@pytest.mark.parametrize(("key", "reason"), schema.NOT_NEEDED.items())
def test_info_field_that_is_not_needed(loaded, key, reason):
    with refused(f"`{key}` is not needed: {reason}"):
        loaded(f"[[rule]]\nmatch = 'f'\n{key} = true")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"name = 'a'", "it has none"),
        (b"format = 2\nname = 'a'", "it has format 2"),
        (b"format = 1", "`name`"),
        (b"format = 1\nname = 'my-lib'", "cannot be a package's name"),
        ("format = 1".encode("utf-16"), "not UTF-8"),
        pytest.param(b"#" * (MAX_PRESET_BYTES + 1), "larger than the limit", id="oversize"),
        pytest.param(b"a = " + b"[" * 5000, "not valid TOML", id="nested"),
    ],
)
def test_bad_file(tmp_path, contents, cause):
    (tmp_path / "a.toml").write_bytes(contents)
    with refused(cause):
        load("a.toml", tmp_path)


def test_crlf_and_a_byte_order_mark_read_the_same(tmp_path):
    text = "format = 1\nname = 'a'\ndescription = '''é\nb'''\n[[rule]]\nmatch = 'f'\nannotations = ['@ByVal']\n"
    (tmp_path / "a.toml").write_bytes(text.encode())
    plain = load("a.toml", tmp_path)
    (tmp_path / "a.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert repr(load("a.toml", tmp_path)) == repr(plain)


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("api", "", "needs another name"),
        ("my-glue", "", "a Python module's name"),
        ("glue", "def (", "cannot be read"),
        ("glue", "class Base: pass", "did you mean glue.Base?"),
    ],
)
def test_bad_python_helper(loaded, name, source, cause):
    with refused(cause):
        loaded(
            f"helpers.python = ['{name}.py']\nrule = [{{ match = 'C', base = 'glue.Bas' }}]", **{f"{name}_py": source}
        )


def test_a_file_included_twice_counts_once(loaded, tmp_path):
    shared = "format = 1\nlibrary.flags = ['-O2']\nrule = [{ match = 'f' }]"
    preset = loaded(f"include = ['a.toml', '../{tmp_path.name}/a.toml']", a_toml=shared)
    assert (len(preset.rules), preset.library.flags) == (1, ("-O2",))


def test_includes_do_not_loop(loaded):
    with refused("includes itself"):
        loaded("include = ['a.toml']", a_toml="format = 1\ninclude = ['a.toml']")


def test_a_child_needs_its_own_name(loaded):
    with refused("is taken by a preset that it inherits"):
        loaded("inherit = ['a.toml']", a_toml="format = 1\nname = 'sample'")


def test_a_child_uses_its_parents_adapters(loaded):
    parent = "format = 1\nname = 'a'\nadapter.Fraction.type = 'double'"
    preset = loaded("inherit = ['a.toml']\nrule = [{ match = 'f', annotations = ['@Fraction'] }]", a_toml=parent)
    assert preset.rules[0].annotations[0].values == ("Fraction",)


def test_a_platform_replaces_only_the_settings_that_it_gives(loaded):
    library = "library = { defines = ['A'], link = ['m'] }\n"
    expected = replace(loaded(library).library, defines=("B",))
    assert loaded(library + "platform.linux.defines = ['B']\nplatform.macosx.link = []").library == expected


@pytest.mark.parametrize(
    ("text", "signature"),
    [
        ("::a::f", Signature("a", "f")),
        ("a::B<c::D>::f(void) const", Signature("a::B<c::D>", "f", (), True)),
        ("f(std::map<int, int>, void (*)(int))", Signature("", "f", ("std::map<int, int>", "void (*)(int)"))),
        ("A::operator()(int)", Signature("A", "operator()", ("int",))),
        ("A::operator<(const A&)", Signature("A", "operator<", ("const A&",))),
        ("A::operator std::string()", Signature("A", "operator std::string", ())),
    ],
)
def test_signature(text, signature):
    assert Signature.parse(text) == signature
