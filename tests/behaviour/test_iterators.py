"""Iterators that hold their element."""


def test_elements_that_an_iterator_holds_stay_distinct(m):
    assert [each.left for each in list(m.Countdown())] == [3, 2, 1]


def test_an_iterator_that_holds_its_element(m):
    links = m.Links()
    for link in links:
        link.value = 5
    assert (links.sum(), [each.value().value for each in list(m.MaybeLinks())]) == (10, [0, 1, 2])
    assert [each.value for each in list(m.Uncopyable())] == [0, 1]
