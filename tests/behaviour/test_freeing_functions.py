"""C functions that end a handle."""

import pytest


def test_closing_ends_a_handle_once_it_succeeds(m):
    file = m.sample_file_open()
    for harmless in (m.sample_file_delete_line, m.sample_file_should_close, m.sample_file_bytes_free):
        harmless(file)
    assert (m.sample_file_close(file), m.sample_file_close(file)) == (1, 0)
    with pytest.raises(ValueError, match="handed over"):
        m.sample_file_close(file)


def test_closing_does_not_end_a_handle_that_is_freed_later(m):
    port = m.sample_port_new()
    m.sample_port_close(port)
    m.SAMPLE_freePort(port)
    assert port.isNull()


def test_deleting_ends_a_struct_unless_python_allocated_it(m):
    theirs, ours = m.sample_node_load(), m.sample_node(5)
    m.sample_node_Delete(theirs)
    m.sample_node_Delete(ours)
    assert (theirs.isNull(), ours.size) == (True, 0)


def test_what_can_be_used_again_is_not_ended(m):
    door, text = m.sample_front_door(), m.sample_scratch_text()
    m.sample_door_close(door)
    m.sample_text_free(text)
    assert (door.isNull(), text.size) == (False, 0)


def test_a_handle_ends_by_the_name_that_its_maker_has(m):
    context = m.sample_context_create()
    m.sample_context_destroy(context)
    assert context.isNull()
