"""The first things that a user does with three libraries made of templates, through `load` and with no preset."""

import gc
import math

import numpy as np
import pytest
from pytest import approx

import cxxmirror
from libraries.library_support import require_header

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def json():
    require_header("nlohmann/json.hpp", "nlohmann-json3-dev")
    return cxxmirror.load("nlohmann/json.hpp", namespace="nlohmann").json


@pytest.fixture(scope="module")
def glm():
    require_header("glm/glm.hpp", "libglm-dev")
    headers = ["glm/glm.hpp", "glm/gtc/matrix_transform.hpp", "glm/gtc/quaternion.hpp", "glm/gtc/type_ptr.hpp"]
    return cxxmirror.load(headers, namespace="glm")


@pytest.fixture(scope="module")
def toml():
    require_header("toml++/toml.h", "libtomlplusplus-dev")
    return cxxmirror.load("toml++/toml.h", namespace="toml", pkg_config=["tomlplusplus"])


class TestJson:
    @pytest.fixture
    def doc(self, json):
        return json.parse('{"city": "Tromsø", "depth": 2.5, "open": true, "berths": [4, 8], "fees": {"day": 30}}')

    def test_parse_and_get(self, doc):
        assert (doc["city"].get[str](), doc["depth"].get[float](), doc["open"].get[bool]()) == ("Tromsø", 2.5, True)
        assert (doc["berths"][1].get[int](), doc.at("fees").at("day").get[int]()) == (8, 30)

    def test_get_containers(self, doc):
        assert doc["berths"].get[list[int]]() == [4, 8]
        assert doc["fees"].get[dict[str, float]]() == {"day": 30}

    def test_assign(self, json):
        doc = json()
        doc["a"], doc["b"], doc["c"], doc["d"] = 1.5, True, "text", 2**40
        doc["e"]["f"] = [1, 2]
        doc["g"] = {"h": 1}
        assert doc.dump() == '{"a":1.5,"b":true,"c":"text","d":1099511627776,"e":{"f":[1,2]},"g":{"h":1}}'

    def test_keys_that_may_be_missing(self, doc):
        assert "city" in doc and not doc.contains("tide")
        assert (doc.value("depth", 0.0), doc.value("tide", 7), doc.value("owner", "nobody")) == (2.5, 7, "nobody")

    def test_grow_an_array_and_iterate(self, doc):
        berths = doc["berths"]
        berths.push_back(15)
        berths.emplace_back(16)
        assert len(berths) == 4 and [berth.get[int]() for berth in doc["berths"]] == [4, 8, 15, 16]
        assert [(item.key(), item.value().dump()) for item in doc["fees"].items()] == [("day", "30")]

    def test_compare_and_convert(self, json, doc):
        assert doc["depth"] == 2.5 and doc["city"] == "Tromsø" and doc["berths"] == json([4, 8]) != json(4)
        assert (int(doc["fees"]["day"]), float(doc["depth"])) == (30, 2.5)

    def test_write_text_and_bytes(self, json, doc):
        assert (str(doc["berths"]), doc["berths"].dump(1)) == ("[4,8]", "[\n 4,\n 8\n]")
        packed = json.to_cbor(doc["berths"])
        assert packed == b"\x82\x04\x08" and json.from_cbor(np.frombuffer(packed, np.uint8)) == doc["berths"]

    def test_errors(self, json, doc):
        with pytest.raises(RuntimeError, match="parse error at line 1"):
            json.parse("[1,")
        with pytest.raises(RuntimeError, match="must be number"):
            doc["city"].get[int]()
        with pytest.raises(RuntimeError, match="'tide' not found"):
            doc.at("tide")


def xyz(v):
    return v.x, v.y, v.z


class TestGlm:
    """A Python float is a double. Beside a `vec3`, C++ deduces only from a float32, so most of these use `dvec3`."""

    def test_make_vectors(self, glm):
        v = glm.vec3(1, 2, 3)
        v.x, v[1] = 5, 6
        assert xyz(v) == (5, 6, 3) and v[2] == 3
        assert glm.vec4(v, 1) == glm.vec4(5, 6, 3, 1) and xyz(glm.ivec3(glm.vec3(2.5))) == (2, 2, 2)

    def test_an_alias_is_its_instance(self, glm):
        assert glm.vec[3, np.float32] is glm.vec3 is not glm.dvec3
        assert glm.mat[4, 4, float, glm.defaultp] is glm.dmat4

    def test_arithmetic(self, glm):
        a, b = glm.vec3(1, 2, 3), glm.vec3(4, 5, 6)
        assert (xyz(a + b), xyz(a * b), xyz(-a)) == ((5, 7, 9), (4, 10, 18), (-1, -2, -3))
        assert xyz(a * 2.0) == (2, 4, 6)  # C++ refuses a double; operators are bound for the element type
        a += b
        assert a == glm.vec3(5, 7, 9) != b

    def test_geometry(self, glm):
        a, b = glm.vec3(3, 4, 0), glm.vec3(0, 0, 2)
        assert (glm.length(a), glm.dot(a, a), xyz(glm.cross(a, b))) == (5, 25, (8, -6, 0))
        assert xyz(glm.normalize(a)) == approx((0.6, 0.8, 0))

    def test_one_name_for_numbers_and_vectors(self, glm):
        assert glm.radians(180.0) == approx(glm.pi[float]()) == math.pi
        assert (glm.clamp(7, 0, 5), glm.mix(10.0, 20.0, 0.25)) == (5, 12.5)
        assert xyz(glm.clamp(glm.dvec3(-1, 0.5, 2), 0.0, 1.0)) == (0, 0.5, 1)

    def test_transform_a_point(self, glm):
        model = glm.translate(glm.mat4(1), glm.vec3(10, 0, 0))
        model = glm.rotate(model, np.float32(math.pi / 2), glm.vec3(0, 0, 1))
        moved = model * glm.vec4(1, 0, 0, 1)
        assert xyz(moved) == approx((10, 1, 0), abs=1e-5) and model[3][0] == 10
        assert xyz(glm.inverse(model) * moved) == approx((1, 0, 0), abs=1e-5)

    def test_a_camera(self, glm):
        view = glm.lookAt(glm.dvec3(0, 0, 5), glm.dvec3(0), glm.dvec3(0, 1, 0))
        clip = glm.perspective(glm.radians(90.0), 2.0, 1.0, 9.0) * view * glm.dvec4(2, 1, 0, 1)
        assert type(view) is glm.dmat4 and (*xyz(clip), clip.w) == approx((1, 1, 4, 5))

    def test_a_quaternion(self, glm):
        turn = glm.angleAxis(math.pi / 2, glm.dvec3(0, 0, 1))
        assert type(turn) is glm.dquat and xyz(turn * glm.dvec3(1, 0, 0)) == approx((0, 1, 0))
        assert glm.mat3_cast(turn * turn)[0][0] == approx(-1)

    def test_a_matrix_as_an_array(self, glm):
        columns = glm.value_ptr(glm.translate(glm.mat4(1), glm.vec3(7, 8, 9))).asNumpy(4, 4)
        gc.collect()
        assert columns.dtype == np.float32 and columns[3].tolist() == [7, 8, 9, 1]


class TestToml:
    TEXT = 'title = "Ferry"\n[route]\nstops = ["Oban", "Mull"]\nminutes = 50\nfare = 4.5\n'

    @pytest.fixture
    def config(self, toml):
        return toml.parse(self.TEXT)

    def test_parse_a_file(self, toml, config, tmp_path):
        (tmp_path / "ferry.toml").write_text(self.TEXT)
        assert toml.parse_file(str(tmp_path / "ferry.toml")) == config and len(config) == 2

    def test_value_or(self, config):
        route = config["route"]
        assert (config["title"].value_or(""), route["stops"][1].value_or("")) == ("Ferry", "Mull")
        assert (route["minutes"].value_or(0), route["fare"].value_or(0.0), route["decks"].value_or(2)) == (50, 4.5, 2)

    def test_value_or_none(self, config):
        assert (config["title"].value[str](), config.at_path("route.minutes").value[int]()) == ("Ferry", 50)
        assert config["title"].value[int]() is None and config["captain"].value[str]() is None

    def test_ask_for_a_type(self, config):
        assert config["title"].is_[str]() and not config["captain"]
        assert config["route"]["fare"].as_[float]().get() == 4.5 and config["title"].as_[float]() is None
        assert config["route"]["minutes"] == 50 and config["title"] == "Ferry"

    def test_iterate(self, config):
        assert [entry.first.str() for entry in config] == ["route", "title"]
        assert [stop.value_or("") for stop in config["route"]["stops"].as_array()] == ["Oban", "Mull"]

    def test_change(self, config):
        config.insert_or_assign("title", "Night ferry")
        config["route"].as_table().insert("decks", 3)
        config["route"]["stops"].as_array().push_back("Iona")
        assert (config["title"].value[str](), config["route"]["decks"].value[int]()) == ("Night ferry", 3)
        assert config.at_path("route.stops[2]").value[str]() == "Iona"

    def test_build_and_print(self, toml):
        table = toml.table()
        table.insert("mixed", toml.array(1, 2.5, "three"))
        table.insert("on", True)
        assert str(table) == "mixed = [ 1, 2.5, 'three' ]\non = true"
        assert '"on" : true' in str(toml.json_formatter(table))

    def test_a_view_keeps_its_table(self, toml):
        stops = toml.parse(self.TEXT)["route"]["stops"]
        gc.collect()
        assert stops[0].value[str]() == "Oban"

    def test_a_parse_error(self, toml):
        with pytest.raises(toml.parse_error) as caught:
            toml.parse("a = 1\nb = ?")
        assert caught.value.source().begin.line == 2
