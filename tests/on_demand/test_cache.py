"""What is compiled, when, and where it is kept."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from on_demand.projects import IMPORT, LOAD, PROGRAM, REFUSED

pytestmark = pytest.mark.slow


def test_a_second_process_compiles_nothing(built):
    built.run(IMPORT, PROGRAM)
    before = built.compilations()
    built.run(IMPORT, PROGRAM)
    built.run(IMPORT, PROGRAM, CXXMIRROR_COMPILE="0")
    assert built.compilations() == before


def test_an_edit_makes_a_new_entry(built):
    def price():
        return built.run(IMPORT, "print(shop.priced(10))")

    assert price() == "20"
    built.edit("shop.hpp", "amount * rate", "amount * rate + 1")
    built.build()
    assert price() == "21"
    built.edit("rate.hpp", "2", "3")
    built.build()
    assert price() == "31"
    built.build("-D", "BONUS=100")
    assert price() == "131"


def test_the_cache_folder_of_the_user(built):
    home = built.root / "home"
    home.mkdir()
    del built.env["CXXMIRROR_CACHE"]
    built.env |= {"HOME": str(home), "XDG_CACHE_HOME": str(home / ".cache")}
    built.run(IMPORT, "shop.priced(1.5)")
    built.run(IMPORT, "assert shop.priced(1.5) == 3", CXXMIRROR_COMPILE="0")
    shutil.rmtree(home / ".cache")
    built.run(IMPORT, REFUSED, CXXMIRROR_COMPILE="0")


@pytest.mark.parametrize("start", [IMPORT, LOAD], ids=["built", "loaded"])
def test_four_processes_fill_one_cache(built, start):
    own = [f"assert shop.doubled[{n}]() == {2 * n}" for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda line: built.run(start, line, PROGRAM), own))
    built.run(start, *own, PROGRAM, CXXMIRROR_COMPILE="0")


def test_a_hundred_instances_in_one_process(built):
    program = """
        aisles = [shop.Aisle[n]() for n in range(50)]
        assert [shop.doubled[n]() for n in range(50)] == list(range(0, 100, 2))
        assert [aisle.number() for aisle in aisles] == list(range(50))
    """
    built.run(IMPORT, program)
    built.run(IMPORT, program, CXXMIRROR_COMPILE="0")


def test_a_refusal_gives_the_reason_in_every_process(built):
    program = """
        with raises(TypeError, match="too heavy to lift"):
            shop.weight[float]()
        assert shop.weight[int]() == 4
    """
    built.run(IMPORT, program)
    built.run(IMPORT, program)


def test_with_compiling_turned_off(built):
    before = built.compilations()
    built.run(IMPORT, REFUSED, CXXMIRROR_COMPILE="0")
    assert built.compilations() == before
    built.run(IMPORT, "assert shop.priced(1.5) == 3")


def test_with_no_compiler(built):
    built.run(IMPORT, "shop.larger(2, 3)")
    built.compiler.unlink()
    built.run(IMPORT, REFUSED, "assert shop.larger(2, 3) == 3", PATH=str(built.compiler.parent))
