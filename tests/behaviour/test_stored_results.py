"""Overrides and callbacks whose converted result C++ takes by reference, by pointer or as a view."""

import itertools

import pytest


@pytest.fixture
def sheet(m):
    class Sheet(m.Sheet):
        def __init__(self, name="sheet", width=0):
            super().__init__()
            self.name, self.width = name, width

        def title(self):
            return self.name

        def heading(self, column):
            return f"heading {column}".ljust(self.width)

        def ids(self):
            return [1, 2, 3]

        def row(self, key, hint):
            return [m.Item(f"{self.name} {key}")]

        def nested(self):
            return {"a": (None, 1), "b": (0.5, [True, False])}

        def weight(self, column):
            return column + 0.5

        def note(self, column):
            return f"note {column}"

        def tags(self, column):
            return [f"tag {column}"]

        def label(self, column):
            return f"label {column}"

        def code(self, column):
            return f"code {column}"

    return Sheet


def test_objects_and_methods_do_not_share_storage(m, sheet):
    assert m.titles(sheet("one"), sheet("two")) == "one,two,heading 0"


def test_many_results_of_one_method_stay_valid(m, sheet):
    assert m.headings(sheet(), 5000) == [f"heading {column}" for column in range(5000)]


def test_every_kind_of_result_stays_distinct(m, sheet):
    assert m.two_columns(sheet()) == (
        (0.5, "note 0", "tag 0", "label 0", "code 0", "sheet left"),
        (1.5, "note 1", "tag 1", "label 1", "code 1", "sheet right"),
    )


def test_equal_results_have_the_same_storage(m, sheet):
    assert m.same_storage(sheet()) == [True] * 7


def test_a_result_that_changes_gets_new_storage(m, sheet):
    numbers = itertools.count()
    counting = type("Counting", (sheet,), {"title": lambda _: str(next(numbers))})()
    assert m.titles(counting, counting) == "0,1,heading 0"


def test_objects_in_reused_storage_are_up_to_date(m, sheet):
    mine, hint = sheet("before"), m.Item()
    assert m.first_in_row(mine, hint) == "before a"
    mine.name = "after"
    assert m.first_in_row(mine, hint) == "after a"


def test_the_latest_results_outlast_a_flood_from_another_method(m, sheet):
    assert m.title_outlasts_headings(sheet("x" * 100, width=100_000), 300)


def test_storage_is_bounded_and_ends_with_the_object(m, sheet, items):
    mine = sheet()
    m.read_rows(mine, 3000)
    assert 8 < items() < 300
    del mine
    assert items() == 0


def test_callbacks_do_not_share_storage(m):
    assert m.joined(lambda n: "ab"[n] * 20, lambda n: "cd"[n] * 20) == "".join(letter * 20 for letter in "abcd")


def test_a_result_outlasts_its_callback(m):
    assert m.passed_on(lambda: "x" * 100) == "x" * 100
