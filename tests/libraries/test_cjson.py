"""Natural programs on a compiled C library that has no preset, and that frees through a table of function pointers."""

import pytest
from library_support import isolated, without_preset

TEXT = '{"name": "ada", "tags": ["x", "y", "z"], "size": {"w": 3}}'


@pytest.fixture
def c():
    return without_preset("cjson")


def is_refused(item):
    with pytest.raises(ValueError, match="C\\+\\+ freed its memory"):
        item.type  # noqa: B018
    return True


@isolated
def test_deleting_a_tree_ends_all_its_items_and_is_refused_a_second_time(c):
    root = c.cJSON_Parse(TEXT)
    items = [root, root.child, root.child.next.child, c.cJSON_GetObjectItem(root, "size").child]
    c.cJSON_Delete(root)
    assert all(map(is_refused, items))
    with pytest.raises(ValueError, match="freed"):
        c.cJSON_Delete(root)


@isolated
def test_an_item_that_is_deleted_or_replaced_ends_alone(c):
    root = c.cJSON_Parse(TEXT)
    tags, name = c.cJSON_GetObjectItem(root, "tags"), c.cJSON_GetObjectItem(root, "name")
    first, second = tags.child, tags.child.next
    c.cJSON_DeleteItemFromArray(tags, 0)
    c.cJSON_ReplaceItemInObject(root, "name", c.cJSON_CreateString("grace"))
    assert is_refused(first) and is_refused(name)
    assert (c.cJSON_GetStringValue(second).getString(), second.next.prev) == ("y", second)
    c.cJSON_Delete(root)


@isolated
def test_an_item_that_was_detached_outlives_its_old_tree(c):
    old, new = c.cJSON_Parse(TEXT), c.cJSON_CreateArray()
    width = c.cJSON_GetObjectItem(c.cJSON_GetObjectItem(old, "size"), "w")
    c.cJSON_AddItemToArray(new, c.cJSON_DetachItemFromObject(old, "size"))
    c.cJSON_Delete(old)
    assert width.valueint == 3
    c.cJSON_Delete(new)
    assert is_refused(width)


@isolated
def test_deleting_items_while_walking_along_them(c):
    tags = c.cJSON_GetObjectItem(c.cJSON_Parse(TEXT), "tags")
    item = tags.child
    c.cJSON_Delete(c.cJSON_DetachItemViaPointer(tags, item))
    with pytest.raises(ValueError, match="freed"):
        item.next  # noqa: B018
    assert c.cJSON_GetArraySize(tags) == 2


@isolated
def test_printed_text_ends_when_it_is_freed(c):
    text = c.cJSON_PrintUnformatted(c.cJSON_Parse("[1, 2]"))
    assert text.getString() == "[1,2]"
    c.cJSON_free(text)
    with pytest.raises(ValueError, match="freed"):
        text.getString()


@isolated
def test_many_trees_at_the_same_addresses(c):
    for number in range(1000):
        root = c.cJSON_Parse(f"[{number}]")
        assert root.child.valueint == number
        c.cJSON_Delete(root)
