"""Training, TorchScript and the internals, through the examples."""

import gc
import importlib
import re
import weakref

import pytest
import torch

from support import report_of

pytestmark = pytest.mark.slow


def example(name):
    return importlib.import_module(f"examples.libtorch_{name}")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("operators", ["tensor([ 3.,  7., 11.]) tensor([3, 3, 3]) 66.0"]),
        ("training", ["same after loading: True"]),
        ("mnist", ["accuracy after loading 1.00"]),
        ("torchscript", ["[4, 2]", "['0.weight', '0.bias', '1.weight', '1.bias']", "[2, 2, 1]", "['0', '1']"]),
        ("internals", ["operands [6, 6]", "[[0.0, 6.0], [2.0, 8.0], [4.0, 10.0]]", "same object True"]),
    ],
)
def test_example(name, expected, capsys):
    example(name).main()
    printed = capsys.readouterr().out
    assert [text for text in expected if text not in printed] == []


@pytest.mark.parametrize("optimizer", ["SGD", "Adam"])
def test_losses_match_torch(lt, optimizer):
    torch.manual_seed(0)
    images, labels = torch.randn(16, 1, 8, 8), torch.randint(3, (16,))
    layers = torch.nn.Conv2d(1, 4, 3), torch.nn.ReLU(), torch.nn.Flatten(), torch.nn.Linear(144, 3)
    reference, net = torch.nn.Sequential(*layers), example("training").Net()
    with lt.NoGradGuard():
        for ours, theirs in zip(net.parameters(), reference.parameters(), strict=True):
            ours.copy_(theirs)
    stepper = getattr(lt.optim, optimizer)(net.parameters(), getattr(lt.optim, f"{optimizer}Options")(0.01))
    losses = example("training").train(net, stepper, images, labels, 10)
    expected, stepper = [], getattr(torch.optim, optimizer)(reference.parameters(), lr=0.01)
    for _ in range(10):
        stepper.zero_grad()
        loss = torch.nn.functional.cross_entropy(reference(images), labels)
        loss.backward()
        stepper.step()
        expected.append(loss.item())
    assert losses == pytest.approx(expected, abs=1e-5) and losses[-1] < losses[0]


def test_a_python_submodule_lives_while_its_parent_holds_it(lt):
    parent = lt.nn.Module()
    watch = weakref.ref(parent.register_module("net", example("training").Net()))
    gc.collect()
    assert parent.children() == [watch()] and len(parent.parameters()) == 4
    del parent
    gc.collect()
    assert watch() is None


def test_backend_meta_ends_with_its_tensor(lt):
    tensor, label = lt.ones([2]), example("internals").Label("x")
    tensor.unsafeGetTensorImpl().set_backend_meta(lt.BackendMetaRef.unsafe_steal_from_new(label))
    watch = weakref.ref(label)
    del label
    gc.collect()
    assert tensor.unsafeGetTensorImpl().get_backend_meta().text == "x"
    del tensor
    assert watch() is None


def test_an_iterator_keeps_the_tensors_that_it_borrows(lt):
    iterator = lt.TensorIteratorConfig().add_output(lt.zeros([5])).add_input(lt.ones([5])).build()
    gc.collect()
    assert float(iterator.tensor(1).sum()) == 5


def test_a_chain_of_results_keeps_nothing(lt):
    before = lt.cxxmirror.Pointer.totalCount()
    x = lt.zeros([4])
    for _ in range(1000):
        x = x.add(1)
    assert lt.cxxmirror.Pointer.totalCount() <= before + 1 and float(x[0]) == 1000


def test_the_report_shows_the_api_bound(lt):
    rows = report_of(lt)["declarations"]
    callables = [row for row in rows if row["kind"] in ("function", "method")]
    operators = [
        row
        for row in callables
        if row["name"].startswith("at::Tensor::")
        or (row["header"].startswith("ATen/ops/") and re.fullmatch(r"at::\w+", row["name"]))
    ]
    assert sum(row["kind"] == "class" and "python" in row for row in rows) >= 1000
    assert sum("python" in row for row in callables) >= 12_000
    assert len(operators) > 5000 and sum("python" in row for row in operators) >= 0.99 * len(operators)


def test_comments_are_docstrings(lt):
    assert len(lt.nn.Module.register_parameter.__doc__.splitlines()) > 3
