"""A failed build gives one message and exit status 1, and leaves the last good package alone."""

import pytest

from support import run_generator, run_python

HEADER = "struct Part { int size; };\ninline Part* make(int size) { return new Part{size}; }\nint undefined();\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder with the preset that `init` wrote, and the package built from it."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "parts.h").write_text(HEADER)
    (folder / "broken.h").write_text("int fine();\nint broken(;\n")
    for command in (["init", "--header", "parts.h", "--name", "parts"], ["build", "parts.toml"]):
        done = run_generator(*command, cwd=folder)
        assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def failure(project):
    def message(text, env=None):
        before = contents(project / "generated" / "parts")
        (project / "bad.toml").write_text(f'format = 1\nname = "parts"\n{text}')
        done = run_generator("build", "bad.toml", cwd=project, env=env)
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        assert sum(line.startswith("error: ") for line in done.stderr.splitlines()) == 1
        assert contents(project / "generated" / "parts") == before
        return done.stderr.partition("error: ")[2]

    return message


def test_the_preset_from_init_gives_a_working_package(project):
    done = run_python("import parts; print(parts.make(3).size)", env={"PYTHONPATH": str(project / "generated")})
    assert done.stdout == "3\n", done.stderr


def test_init_overwrites_nothing(project):
    done = run_generator("init", "--header", "other.h", "--name", "parts", cwd=project)
    assert done.returncode == 1
    assert "parts.h" in (project / "parts.toml").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "headers"),
        ("library.header = ['parts.h']", "did you mean headers?"),
        ("library.headers = ['absent.h']", "absent.h"),
        ("library.headers = ['broken.h']", "broken.h:2"),
        ("library = { headers = ['parts.h'], python_package = 'not_installed' }", "pip install not_installed"),
        ("library = { headers = ['parts.h'], std = 'c++2x7' }", "c++2x7"),
        ("library = { headers = ['parts.h'], sources = ['absent.cpp'] }", "absent.cpp"),
    ],
)
def test_bad_library(failure, text, cause):
    assert cause in failure(text)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("match = 'maek'", "did you mean make?"),
        ("match = 'undefined'", "undefined() is not defined"),
        ("""match = 'make', annotations = ['@Precondition("szie > 0")']""", "szie"),
        ("""pattern = 'ma.*', annotations = ['@Precondition("szie > 0")']""", "szie"),
        ("""match = 'make', annotations = ['@Owned("dispose(self)")']""", "dispose"),
        ("match = 'Part', implicit = ['const char*']", "const char"),
    ],
)
def test_bad_rule(failure, rule, cause):
    assert cause in failure(f"library.headers = ['parts.h']\nrule = [{{ {rule} }}]")


def test_no_compiler(failure):
    assert "no-such-compiler" in failure("library.headers = ['parts.h']", env={"CXX": "no-such-compiler"})
