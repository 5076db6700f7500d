"""Match, capture and replace. First run `python -m generator build re2`."""

from cxxmirror import Out
from generated import re2


def main() -> None:
    key, value = Out(), Out()
    if re2.RE2.FullMatch("port=8080", re2.RE2(r"(\w+)=(\d+)"), key, value):
        print(key.value, "is", value.value)

    # A str converts to an RE2, as it does in C++.
    print("Has a digit:", re2.RE2.PartialMatch("room 101", r"\d"))

    text = Out("12-25 and 01-01")
    count = re2.RE2.GlobalReplace(text, r"(\d+)-(\d+)", r"\2/\1")
    print(f"{count} changes: {text.value}")


if __name__ == "__main__":
    main()
