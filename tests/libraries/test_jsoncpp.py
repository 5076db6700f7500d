"""Natural programs on a compiled C++ library that has no preset."""

import gc

import pytest
from library_support import isolated, without_preset

TEXT = '{"name": "a name that is too long to be inline", "tags": ["x", "y", "z"], "size": {"w": 3, "h": 4}}'


@pytest.fixture
def json():
    return without_preset("jsoncpp")


def parsed(json):
    root = json.Value()
    assert json.Reader().parse(TEXT, root)
    return root


def is_refused(value):
    with pytest.raises(ValueError, match="no longer valid"):
        value.isString()
    return True


@isolated
def test_a_value_outlives_its_root_and_stays_while_others_come_and_go(json):
    root = parsed(json)
    size, tags = root["size"], root["tags"]
    for number in range(200):
        root[f"key {number}"] = json.Value(number)
        tags.append(json.Value(number))
    root.removeMember("name")
    del root
    gc.collect()
    assert (size["w"].asInt(), tags[2].asString(), tags.size()) == (3, "z", 203)


@isolated
def test_a_member_that_is_removed_ends_with_all_that_is_in_it(json):
    root = parsed(json)
    size, again, width, name = root["size"], root["size"], root["size"]["w"], root["name"]
    root.removeMember("size")
    assert all(map(is_refused, (size, again, width)))
    root["size"] = json.Value(5)
    assert (root["size"].asInt(), name.asString()[:6]) == (5, "a name")


@isolated
def test_what_was_taken_before_a_clear_a_resize_or_a_new_parse_ends(json):
    changes = lambda root: root.clear(), lambda root: root["tags"].resize(1), lambda r: json.Reader().parse("[]", r)
    for change in changes:
        root = parsed(json)
        last = root["tags"][2]
        change(root)
        assert is_refused(last)


@isolated
def test_a_value_that_is_assigned_its_own_child(json):
    root = parsed(json)
    root["size"] = root["size"]["w"]
    assert root["size"].asInt() == 3


@isolated
def test_values_go_with_a_swap(json):
    root, other = parsed(json), json.Value()
    width = root["size"]["w"]
    root.swap(other)
    assert width.asInt() == 3
    del other
    assert is_refused(width)


@isolated
def test_removing_members_while_iterating(json):
    root = parsed(json)
    for name in root.getMemberNames():
        if name != "tags":
            root.removeMember(name)
    with pytest.raises(ValueError, match="changed while it was iterated"):
        for _ in root["tags"]:
            root["tags"].clear()
    assert root.getMemberNames() == ["tags"]


@isolated
def test_a_writer_from_a_temporary_builder(json):
    assert json.writeString(json.StreamWriterBuilder(), parsed(json)["size"]["h"]) == "4"
