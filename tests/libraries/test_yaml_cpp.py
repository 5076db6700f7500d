import gc

import pytest
from library_support import example_output, isolated, with_preset, without_preset


@pytest.fixture
def yaml():
    return with_preset("yaml_cpp")


@pytest.fixture(params=[with_preset, without_preset])
def either(request):
    return request.param("yaml_cpp")


@isolated
def test_load_iterate_and_dump(either):
    node = either.Load("{a: x, b: y}")
    assert [(each.first.Scalar(), each.second.Scalar()) for each in node] == [("a", "x"), ("b", "y")]
    assert [each.Scalar() for each in either.Load("[p, q]")] == ["p", "q"]
    assert (len(node), either.Dump(node)) == (2, "{a: x, b: y}")
    assert [each.Scalar() for each in either.LoadAll("a\n---\nb")] == ["a", "b"]


@isolated
def test_emit(either):
    out = either.Emitter()
    out << either.BeginMap << either.Key << "a" << either.Value << either.Flow << either.BeginSeq
    out << 1 << 2.5 << True << "x" << "text" << either.EndSeq << either.EndMap
    assert out.c_str() == "a: [1, 2.5, true, x, text]"


@isolated
def test_a_parser_exception(either):
    with pytest.raises(either.ParserException, match="line 2") as caught:
        either.Load("a: 1\nb: ]")
    assert isinstance(caught.value, either.Exception)
    assert caught.value.mark.line == 1


@isolated
def test_index_and_convert(yaml):
    node = yaml.Load("{a: [7, 2.5, yes, é], 404: gone}")
    items = node["a"]
    assert (node["a"][0].as_int(), items[1].as_float(), items[2].as_bool()) == (7, 2.5, True)
    assert (items[3].as_string(), node[404].as_string()) == ("é", "gone")


@isolated
def test_a_missing_key(yaml):
    node = yaml.Load("a: 1")
    assert (bool(node["a"]), bool(node["b"]), node["b"].as_int(5), len(node)) == (True, False, 5, 1)


@isolated
def test_a_child_outlives_its_dropped_parent(yaml):
    child, (entry,) = yaml.Load("a: [x]")["a"][0], yaml.Load("k: v")
    value = entry.second
    del entry
    gc.collect()
    assert (child.as_string(), value.as_string()) == ("x", "v")


@isolated
def test_put_push_back_and_remove(yaml):
    node = yaml.Load("old: 0")
    node["n"].put(3)
    for each in (1, 2.5, True, "x"):
        node["list"].push_back(each)
    assert node.remove("old")
    assert yaml.Dump(node) == "n: 3\nlist:\n  - 1\n  - 2.5\n  - true\n  - x"


@isolated
def test_item_assignment(yaml):
    node = yaml.Node()
    for key, value in {"a": 1, "b": 2.5, "c": True, "d": "text", "e": yaml.Load("[1]")}.items():
        node[key] = value
    node["e"][0] = 2
    assert yaml.Dump(node) == "a: 1\nb: 2.5\nc: true\nd: text\ne: [2]"


@isolated
def test_errors_are_pythons_own(yaml):
    with pytest.raises(ValueError, match="line 1"):
        yaml.Load("a: ]")
    with pytest.raises(ValueError, match="conversion"):
        yaml.Load("word").as_int()
    with pytest.raises(OSError):
        yaml.LoadFile("")


def test_the_example():
    assert example_output("yaml_config", "yaml_cpp") == [
        "Keys: name, ports",
        "relay listens on 80, with 4 workers",
        "{name: relay, ports: [80, 443, 8080], debug: true}",
        "A mistake on line 2",
    ]
