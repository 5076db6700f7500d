"""Comments that become docstrings."""


def test_doc_comment_escapes(javacpp_style):
    m = javacpp_style.doc_comment_escapes
    assert (m.ends_in_quote(), m.triple_quotes(), m.backslashes()) == (1, 2, 3)
    assert (m.non_ascii(), m.empty_comment()) == (4, 5)
    assert m.Gauge().read() == 6 and m.Gauge().level() == 6
    assert (m.Tone.Soft, m.Tone.Loud) == (7, 8)

    # Docstrings are optional, but text that is carried over must be intact.
    for obj, marker, text in [
        (m.ends_in_quote, "Returns the word", '"one"'),
        (m.triple_quotes, "Accepts", '"""triple"""'),
        (m.non_ascii, "Gr", "Größe in µm, 温度 → 🌡"),
        (m.Gauge, "Formats", "{0}, {name}, %s and ${x}"),
    ]:
        doc = obj.__doc__ or ""
        assert marker not in doc or text in doc, doc
    doc = m.backslashes.__doc__ or ""
    assert "\new" not in doc, doc  # backslash-n must not have become a line break
