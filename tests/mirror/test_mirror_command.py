"""The mirror command, on a package that is built from the preset which the command emits."""

import json
import tomllib
from pathlib import Path

import pytest

from generator._cli import main
from generator._mirror.emission import preset_text
from generator._mirror.pages import read_page
from support import PACKAGES, build, run_generator

HERE = Path(__file__).parent
JAR, SHELF = PAGES = [HERE / "pages" / "Jar.txt", HERE / "pages" / "JarShelf.txt"]
REASON = "Labels are always text."


def built(name, edit=lambda text: text):
    text = preset_text([read_page(page) for page in PAGES])
    text = text.replace("headers = []", f"headers = [{json.dumps(str(HERE / 'pantry.hpp'))}]")
    preset = PACKAGES / f"{name}.toml"
    PACKAGES.mkdir(parents=True, exist_ok=True)
    text = edit(text)
    if not preset.exists() or preset.read_text(encoding="utf-8") != text:
        preset.write_text(text, encoding="utf-8")
    return build(name, preset)


@pytest.fixture(scope="module")
def pantry():
    return built("pantry")


@pytest.fixture(scope="module")
def departing():
    """The same library in the default style, with no moving constructor and one stated departure."""

    def edit(text):
        text = text.replace('name = "pantry"', 'name = "pantry_departing"').replace('style = "javacpp"', "")
        text = text.replace("pantry.class", "pantry_departing.class").replace('["@ByRef(true)"]', "[]")
        return text.replace('[rule.member."label"]', f'[rule.member."label"]\ndiffers = "{REASON}"')

    return built("pantry_departing", edit)


@pytest.fixture
def check(capsys, tmp_path):
    """The exit status, and the findings that are not plain mirrors, for a page with this text."""

    def run(package, text):
        (tmp_path / "page.txt").write_text(text, encoding="utf-8")
        status = main(["mirror", str(tmp_path / "page.txt"), "--package", str(package), "--json"])
        (result,) = json.loads(capsys.readouterr().out)["classes"]
        return status, {each["member"]: each for each in result["findings"] if each["status"] != "mirrored"}

    return run


def test_the_emitted_preset_builds_a_package_that_mirrors_its_pages(pantry):
    done = run_generator("mirror", *PAGES, "--package", "pantry", env={"PYTHONPATH": str(pantry.parent)})
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines()[-1] == "Total: 48 mirrored, 0 differs on purpose, 0 missing"
    assert "JarShelf: 13 mirrored" in done.stdout and "times must fit unsigned int" in done.stdout


@pytest.mark.parametrize(
    ("page", "old", "new", "cause"),
    [
        (JAR, "public Jar()", "public Jar()\npublic void seal()", "no such member"),
        (JAR, "address,", "void |\npoor() |\naddress,", "did you mean pour?"),
        (JAR, "Jar() |", "Jar() |\nJar(double ounces) |", "not double"),
        (JAR, "public Jar()", "public Jar()\npublic int pour(int a, int b, int c)", "no overload takes 3 arguments"),
        (JAR, "public Jar()", "public Jar()\npublic Jar position(int position)", "no such member"),
        (JAR, "pour(int amount) |", "pour(long amount) |", "amount is int, not long"),
        (JAR, "public double ounces", "public float ounces", "the result is double, not float"),
        (JAR, "static Jar |", "Jar |", "it is static"),
        (JAR, "public int pour", "public static int pour", "it is not static"),
        (JAR, "public int pour", "@NoException(true) public int pour", "@NoException(true) does not hold"),
        (JAR, "public int pour", '@Name("drain") public int pour', '@Name("drain") does not hold'),
        (JAR, "public int pour", "@Virtual public int pour", "@Virtual does not hold"),
        (JAR, "public int pour", "@Homemade public int pour", "@Homemade does not hold"),
        (JAR, "@ByVal public static", "@ByRef public static", "@ByRef does not hold"),
        (JAR, "Jar(@ByRef(value=true)", "Jar(@Const @ByRef", "does not hold for other"),
        (JAR, "@StdString String", "@SharedPtr String", "@SharedPtr does not hold for text"),
        (JAR, "pantry.Lid lid()", "pantry.Cap lid()", "not Cap"),
        (JAR, "close, limit", "close, polish, limit", "no such attribute"),
        (JAR, "public Jar()", "public Jar()\npublic static final int MOST", "no such attribute"),
        (JAR, "extends Pointer", "extends Vessel", "no such base"),
        (JAR, '(value="pantry")', '(value="cellar")', "it is pantry::Jar"),
        (JAR, "@NoOffset", "@Opaque", "does not state it"),
        (SHELF, "JarShelf", "JarRack", "is bound as JarShelf"),
        (SHELF, "public Jar first", "@Const public Jar first", "@Const does not hold"),
        (SHELF, "public Jar first", "@ByVal public Jar first", "@ByVal does not hold"),
        (SHELF, "public Jar first", "public JarShelf first", "not JarShelf"),
        (SHELF, '"size_t") long i', '"double") long i', '@Cast("double") does not hold for i'),
        (SHELF, "int... gaps", "long... gaps", "not long..."),
        (SHELF, "LongPointer height", "IntPointer height", "not IntPointer"),
        (SHELF, "LongPointer height", "long height", "not long"),
    ],
)
def test_one_change_to_a_page_is_one_thing_missing(pantry, check, page, old, new, cause):
    status, findings = check(pantry, page.read_text(encoding="utf-8").replace(old, new))
    (finding,) = findings.values()
    assert (status, finding["status"]) == (1, "missing")
    assert cause in finding["detail"]


def test_a_stated_departure_is_no_failure_but_excuses_no_other_overload(departing, check):
    page = '@Namespace("pantry") public class Jar extends Pointer\npublic void label(long text)\n'
    status, findings = check(departing, page)
    assert (status, [(each["status"], each["detail"]) for each in findings.values()]) == (
        0,
        [("differs on purpose", REASON)],
    )
    status, findings = check(departing, page + "public void label(long text, int size)")
    assert (status, findings["void label(long, int)"]["status"]) == (1, "missing")


def test_what_a_preset_must_ask_for_is_missing_without_it(departing, check):
    _, findings = check(departing, JAR.read_text(encoding="utf-8"))
    assert 'style = "javacpp"' in findings["Jar(Pointer)"]["detail"]
    assert 'style = "javacpp"' in findings["int grams()"]["detail"]
    assert "@ByRef(true) does not hold" in findings["Jar(Jar)"]["detail"]


def test_a_file_is_never_overwritten(tmp_path, capsys):
    arguments = ["mirror", str(JAR), "--emit-preset", str(tmp_path / "jar.toml")]
    assert main(arguments) == 0
    assert tomllib.loads((tmp_path / "jar.toml").read_text())["rule"][0]["match"] == "pantry::Jar"
    (tmp_path / "jar.toml").write_text("edited")
    assert main(arguments) == 1
    assert "does not overwrite" in capsys.readouterr().err and (tmp_path / "jar.toml").read_text() == "edited"


def test_a_preset_on_standard_output_is_not_mixed_with_the_table(pantry, capsys):
    assert main(["mirror", str(SHELF), "--package", str(pantry), "--emit-preset"]) == 0
    printed = capsys.readouterr()
    assert tomllib.loads(printed.out)["name"] == "pantry" and "0 missing" in printed.err


def test_annotations_that_a_preset_would_refuse_become_comments(tmp_path):
    page = 'public class Box extends Pointer\n@Homemade public void fill(@ByVal(nullValue="Box()") Box other)'
    (tmp_path / "Box.txt").write_text(page)
    text = preset_text([read_page(tmp_path / "Box.txt")])
    assert "# @Homemade is left out" in text
    assert tomllib.loads(text)["rule"][0]["member"] == {"fill": {"parameters": {"0": ["@ByVal"]}}}


@pytest.mark.parametrize(
    ("package", "message"),
    [("no_such_package", "cannot import"), ("json", "not a generated package"), (str(HERE), "not a generated package")],
    ids=["absent", "another package", "another folder"],
)
def test_what_is_no_package_is_refused(package, message, capsys):
    assert main(["mirror", str(JAR), "--package", package]) == 1
    assert message in capsys.readouterr().err
