import gc

import pytest
from library_support import example_output, isolated, with_preset, without_preset

from cxxmirror import Out

SHELF = '<shelf><book year="1843">Notes</book><book year="1948">Bits</book></shelf>'


@pytest.fixture
def xml():
    return with_preset("tinyxml2")


@pytest.fixture(params=[with_preset, without_preset])
def either(request):
    return request.param("tinyxml2")


def parsed(xml):
    document = xml.XMLDocument()
    assert document.Parse(SHELF) == xml.XML_SUCCESS
    return document


@isolated
def test_parse_walk_edit_and_print(either):
    document = parsed(either)
    book, titles = document.RootElement().FirstChildElement("book"), []
    while book is not None:
        titles.append(book.GetText())
        book.DeleteAttribute("year")
        book = book.NextSiblingElement()
    assert titles == ["Notes", "Bits"]
    added = document.NewElement("map")
    for name, value in {"a": 1, "b": 2.5, "c": True, "d": "é", "e": 2**40}.items():
        added.SetAttribute(name, value)
    document.RootElement().InsertEndChild(added)
    printer = either.XMLPrinter(compact=True)
    document.Print(printer)
    assert printer.CStr() == (
        '<shelf><book>Notes</book><book>Bits</book><map a="1" b="2.5" c="true" d="é" e="1099511627776"/></shelf>'
    )


@isolated
def test_attributes_through_out_parameters(either):
    book, year, text = parsed(either).RootElement().FirstChildElement(), Out(), Out()
    assert (book.QueryIntAttribute("year", year), year.value) == (either.XML_SUCCESS, 1843)
    assert (book.QueryStringAttribute("year", text), text.value) == (either.XML_SUCCESS, "1843")
    assert book.QueryIntAttribute("pages", Out()) == either.XML_NO_ATTRIBUTE


@isolated
def test_an_element_outlives_its_dropped_document(either):
    book = parsed(either).RootElement().LastChild()
    gc.collect()
    assert (type(book), book.GetText(), book.Parent().Value()) == (either.XMLElement, "Bits", "shelf")


@isolated
def test_a_handle_outlives_its_dropped_document(either):
    handle = either.XMLHandle(parsed(either)).FirstChildElement("shelf").FirstChildElement()
    gc.collect()
    assert handle.ToElement().GetText() == "Notes"


@isolated
def test_a_visitor_uses_the_elements_that_it_collected(xml):
    seen = []

    class Collector(xml.XMLVisitor):
        def VisitEnter(self, node, attribute=None):
            if isinstance(node, xml.XMLElement):
                seen.append(node)
            return True

    assert parsed(xml).Accept(Collector())
    gc.collect()
    assert [(each.Name(), each.IntAttribute("year")) for each in seen] == [("shelf", 0), ("book", 1843), ("book", 1948)]


@isolated
def test_a_deleted_node_raises(xml):
    document = parsed(xml)
    shelf = document.RootElement()
    first, last = shelf.FirstChild(), shelf.LastChild()
    shelf.DeleteChild(first)
    document.DeleteNode(last)
    assert shelf.NoChildren()
    for each in (first, last):
        with pytest.raises(ValueError):
            each.Value()


@isolated
def test_mistakes_raise_and_change_nothing(xml):
    document = parsed(xml)
    shelf = document.RootElement()
    book = shelf.FirstChildElement()
    for mistake in (
        lambda: document.DeleteChild(book),
        lambda: parsed(xml).DeleteNode(book),
        lambda: book.InsertEndChild(shelf),
        lambda: shelf.InsertFirstChild(None),
        lambda: book.Attribute(None),
        lambda: document.Accept(None),
        lambda: document.Parse("<a/>", 10_000),
    ):
        with pytest.raises(ValueError):
            mistake()
    assert book.GetText() == "Notes"


@isolated
def test_a_printer_keeps_the_names_of_open_elements(xml):
    printer = xml.XMLPrinter(compact=True)
    for depth in range(2):
        printer.OpenElement(f"level{depth}", True)
    printer.PushText("x")
    printer.CloseElement(True)
    printer.CloseElement(True)
    assert printer.CStr() == "<level0><level1>x</level1></level0>"


def test_the_example():
    assert example_output("tinyxml2_walk", "tinyxml2") == [
        "Notes (1843)",
        "Bits (1948)",
        "Visited: shelf, book, book",
        '<shelf><book year="1948">Bits</book><book year="1968">Art</book></shelf>',
    ]


@isolated
def test_a_document_that_starts_again_ends_its_nodes(xml):
    document, other = parsed(xml), parsed(xml)
    kept = other.RootElement()
    for method, *arguments in (("Clear",), ("Parse", SHELF), ("LoadFile", "no such file")):
        root = document.RootElement()
        held = root, root.FirstChildElement().FirstAttribute(), xml.XMLHandle(document).FirstChild().ToElement()
        getattr(root.GetDocument(), method)(*arguments)
        for each in held:
            with pytest.raises(ValueError, match="no longer valid"):
                each.Name()
        document.Parse(SHELF)
    assert (document.RootElement().Name(), kept.Name()) == ("shelf", "shelf")
