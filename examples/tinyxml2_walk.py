"""Parse, walk, edit and print XML. First run `python -m generator build tinyxml2`."""

from cxxmirror import Out
from generated import tinyxml2


class Collector(tinyxml2.XMLVisitor):
    def __init__(self) -> None:
        super().__init__()
        self.elements: list[tinyxml2.XMLElement] = []

    # One method overrides both overloads: the document's and the element's.
    def VisitEnter(self, node: tinyxml2.XMLNode, attribute: object = None) -> bool:  # type: ignore[override]
        if isinstance(node, tinyxml2.XMLElement):
            self.elements.append(node)
        return True


def main() -> None:
    document = tinyxml2.XMLDocument()
    if (
        document.Parse('<shelf><book year="1843">Notes</book><book year="1948">Bits</book></shelf>')
        != tinyxml2.XML_SUCCESS
    ):
        raise SystemExit(document.ErrorStr())
    shelf = document.RootElement()
    assert shelf is not None

    book = shelf.FirstChildElement("book")
    while book is not None:
        year = Out()
        book.QueryIntAttribute("year", year)
        print(f"{book.GetText()} ({year.value})")
        book = book.NextSiblingElement("book")

    collector = Collector()
    document.Accept(collector)
    print("Visited:", ", ".join(str(each.Name()) for each in collector.elements))

    shelf.DeleteChild(shelf.FirstChild())
    added = shelf.InsertNewChildElement("book")
    assert added is not None
    added.SetAttribute("year", 1968)
    added.SetText("Art")
    printer = tinyxml2.XMLPrinter(compact=True)
    document.Print(printer)
    print(printer.CStr())


if __name__ == "__main__":
    main()
