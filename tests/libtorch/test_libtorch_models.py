"""Containers of layers, saving and loading, options, and TorchScript's inputs."""

import gc
import io
import tempfile
import warnings

import pytest
import torch

from support import ROOT

pytestmark = pytest.mark.slow
CONTAINERS = {"Sequential", "ModuleDict", "ModuleList", "ParameterDict", "ParameterList"}


def names(module):
    return [each.key() for each in module.named_parameters()]


def test_sequential_by_constructor_and_by_push_back(lt):
    nn = lt.nn
    net = nn.Sequential(nn.Linear(4, 3), nn.Functional(lt.relu))
    net.push_back("out", nn.LinearImpl(3, 2))
    net.push_back(nn.AnyModule(nn.Softmax(1)))
    assert len(net) == 4 and names(net) == ["0.weight", "0.bias", "out.weight", "out.bias"]
    assert float(net(lt.ones(5, 4)).sum()) == pytest.approx(5) and isinstance(net[0], nn.LinearImpl)
    assert net.clone().forward(lt.ones(1, 4)).equal(net.forward(lt.ones(1, 4)))
    assert "(out): torch::nn::Linear(in_features=3" in str(net)


def test_sequential_by_names(lt):
    assert names(lt.nn.Sequential({"first": lt.nn.Linear(1, 1)})) == ["first.weight", "first.bias"]


def test_sequential_takes_a_python_layer_and_another_sequential(lt):
    nn = lt.nn

    class Residual(nn.Module):
        def __init__(self):
            super().__init__()
            self.inner = self.register_module("inner", nn.Linear(2, 2))

        def forward(self, x):
            return x + self.inner(x)

    net = nn.Sequential(Residual(), nn.Sequential(nn.Linear(2, 1), nn.Dropout(1.0)))
    gc.collect()
    assert names(net) == ["0.inner.weight", "0.inner.bias", "1.0.weight", "1.0.bias"] and isinstance(net[0], Residual)
    assert float(net(lt.ones(1, 2))) == 0
    net.eval()
    assert net(lt.ones(1, 2)).equal(net[1][0](net[0](lt.ones(1, 2))))


def test_what_is_no_layer_is_refused(lt):
    with pytest.raises(TypeError, match="push_back"):
        lt.nn.Sequential(lt.nn.ReLU(), 3)
    with pytest.raises(AttributeError, match="forward"):
        lt.nn.Sequential().push_back(lt.nn.ModuleList())


def test_the_helper_lists_every_standard_layer(lt):
    words = (ROOT / "presets/pytorch/torch_api.hpp").read_text().replace(",", " ").replace(">", " ").split()
    layers = {name for name in dir(lt.nn) if hasattr(lt.nn, f"{name}Impl")} - CONTAINERS
    assert len(layers) > 120 and layers - set(words) == set()


def test_any_module_with_two_inputs(lt):
    assert float(lt.nn.AnyModule(lt.nn.MSELoss()).forward(lt.ones([2]), lt.full([2], 3.0))) == 4


def test_module_list(lt):
    layers = lt.nn.ModuleList(lt.nn.Linear(1, 2), lt.nn.Linear(2, 3))
    assert len(layers) == 2 and [each.weight().size(0) for each in layers] == [2, 3]


@pytest.mark.parametrize("through", ["path", "stream"])
def test_saving_and_loading(lt, tmp_path, through):
    def restore(saved, loaded):
        place = tmp_path / "saved.pt" if through == "path" else io.BytesIO()
        lt.save(saved, place)
        lt.load(loaded, place if through == "path" else io.BytesIO(place.getvalue()))
        return loaded

    def step(net, adam):
        adam.zero_grad()
        net(lt.ones(1, 2)).square().sum().backward()
        adam.step()
        return net.weight()

    nets = lt.nn.Linear(2, 2), lt.nn.Linear(2, 2)
    first, second = (lt.optim.Adam(each.parameters(), lt.optim.AdamOptions(0.1)) for each in nets)
    step(nets[0], first)
    assert step(restore(*nets), restore(first, second)).equal(step(nets[0], first))
    assert restore(lt.arange(3), lt.Tensor()).equal(lt.arange(3))


def test_saving_a_list_of_tensors(lt, tmp_path):
    lt.save([lt.ones([1]), lt.zeros([2])], str(tmp_path / "list.pt"))
    lt.load(loaded := [], str(tmp_path / "list.pt"))
    assert [each.to_torch().tolist() for each in loaded] == [[1], [0, 0]]


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        ("nn.AdaptiveAvgPool2d([1, 2])", [1, 2]),
        ("nn.AdaptiveMaxPool2d([None, 2])", [8, 2]),
        ("nn.AdaptiveAvgPool2d(nn.AdaptiveAvgPool2dOptions((3, 1)))", [3, 1]),
        ("nn.FractionalMaxPool2d(nn.FractionalMaxPool2dOptions([2, 2]).output_ratio([0.5, 0.25]))", [4, 2]),
        ("nn.FractionalMaxPool2d(nn.FractionalMaxPool2dOptions(2).output_size([3, 2]))", [3, 2]),
        ("nn.Conv2d(nn.Conv2dOptions(1, 1, [3, 1]).stride([1, 2]).padding([1, 0]))", [8, 4]),
        ("nn.Upsample(nn.UpsampleOptions().size([9, 10]))", [9, 10]),
    ],
)
def test_lists_for_sizes(lt, layer, expected):
    assert list(eval(layer, {"nn": lt.nn})(lt.ones(1, 1, 8, 8)).sizes())[2:] == expected


class Scripted(torch.nn.Module):
    def forward(
        self,
        named: dict[str, list[float]],
        state: tuple[torch.Tensor, torch.Tensor],
        words: list[str],
        rows: list[tuple[int, str]] | None = None,
    ):
        total = state[0] + state[1] * named["a"][1] + len(words)
        return total if rows is None else total + rows[0][0]

    @torch.jit.export
    def swap(self, pair: tuple[int, int]):
        return pair[1], pair[0]


@pytest.fixture(scope="module")
def scripted(lt, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("script") / "model.pt")
    with warnings.catch_warnings(action="ignore"):
        torch.jit.script(Scripted()).save(path)
    return lt.jit.load(path)


def test_torchscript_takes_pythons_containers(lt, scripted):
    inputs = [{"a": [1, 10]}, (lt.ones([1]), torch.ones(1)), []]
    assert float(scripted.forward(inputs).toTensor()) == 11
    assert float(scripted.forward([*map(lt.IValue, inputs)], {"rows": [(100, "x")]}).toTensor()) == 111
    assert [each.toInt() for each in scripted.run_method("swap", (1, 2)).toTuple().elements()] == [2, 1]


def test_torchscript_names_the_type_that_it_wanted(lt, scripted):
    with pytest.raises(RuntimeError, match="type 'str' but instead found type 'int'"):
        scripted.forward([{"a": [1, 2]}, (lt.ones([1]), lt.ones([1])), [3]])


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (["x"], "List[str]"),
        ((1, "x"), "Tuple[int, str]"),
        ({1: [0.5]}, "Dict[int, List[float]]"),
        ((1, 2), "List[int]"),
    ],
)
def test_the_type_of_an_ivalue(lt, value, kind):
    assert lt.pickle_load(lt.pickle_save(lt.IValue(value))).tagKind() == lt.IValue(value).tagKind()
    assert lt.ivalue.Tuple.create([lt.IValue(value)]).type().annotation_str() == f"Tuple[{kind}]"


def test_a_dict_from_torchscript_iterates(lt):
    assert [(each.key().toStringRef(), each.value().toInt()) for each in lt.IValue({"a": 1}).toGenericDict()] == [
        ("a", 1)
    ]


def test_saving_to_a_file_that_fails_raises_its_error(lt, tmp_path):
    with tempfile.NamedTemporaryFile() as file:
        lt.save(lt.ones([2]), file)
        lt.load(loaded := lt.Tensor(), file)
    assert loaded.sizes() == [2]
    with pytest.raises(ValueError, match="closed file"):
        lt.save(loaded, file)
