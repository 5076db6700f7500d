"""Datasets, transforms, samplers and loaders."""

import gc
import subprocess
import sys
import threading

import pytest
import torch

from support import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def squares(lt):
    class Squares(lt.data.datasets.Dataset):
        def __init__(self, fails_at=None):
            self.fails_at, self.threads = fails_at, set()

        def get(self, index):
            self.threads.add(threading.get_ident())
            if index == self.fails_at:
                raise KeyError(index)
            return lt.data.Example(lt.full([1], index), lt.full([], index * index))

        def size(self):
            return 10

    return Squares


def in_order(lt, dataset, options):
    return lt.data.make_data_loader[lt.data.samplers.SequentialSampler](dataset, options)


def targets(loader):
    return [batch.target().to_torch().tolist() for batch in loader]


@pytest.mark.parametrize("workers", [0, 2])
def test_normalised_batches_match_torch(lt, digits, workers):
    transforms = lt.data.transforms
    dataset = digits.map(transforms.Normalize(0.5, [0.25])).map(transforms.Stack())
    batches = list(in_order(lt, dataset, lt.data.DataLoaderOptions(3000).workers(workers)))
    assert [len(each.data()) for each in batches] == [3000, 3000, 3000, 1000]
    assert torch.equal(lt.cat([each.data() for each in batches]).to_torch(), (digits.images().to_torch() - 0.5) / 0.25)


def test_with_no_stack_a_batch_is_a_list(lt, digits):
    batch = next(iter(lt.data.make_data_loader(digits, 4)))
    assert [list(each.data().sizes()) for each in batch] == [[1, 28, 28]] * 4


@pytest.mark.parametrize("workers", [0, 3])
def test_a_python_dataset(lt, squares, workers):
    dataset = squares()
    options = lt.data.DataLoaderOptions().batch_size(4).workers(workers).drop_last(True)
    assert targets(in_order(lt, dataset.map(lt.data.transforms.Stack()), options)) == [[0, 1, 4, 9], [16, 25, 36, 49]]
    assert (threading.get_ident() in dataset.threads) == (not workers)


def test_a_python_dataset_may_give_pairs_of_torchs_tensors(lt):
    class Pairs(lt.data.datasets.Dataset):
        def get(self, index):
            return torch.ones(2), torch.tensor(index)

        def size(self):
            return 3

    assert targets(in_order(lt, Pairs().map(lt.data.transforms.Stack()), 2)) == [[0, 1], [2]]


def test_each_epoch_is_shuffled_afresh(lt, squares):
    lt.manual_seed(0)
    loader = lt.data.make_data_loader(squares().map(lt.data.transforms.Stack()), 10)
    (first,), (second,) = targets(loader), targets(loader)
    assert first != second and sorted(first) == sorted(second) == [each * each for each in range(10)]


def test_a_sampler_of_your_choice(lt, squares):
    sampler = lt.data.samplers.DistributedSequentialSampler(10, 2, 1)
    loader = lt.data.make_data_loader(squares().map(lt.data.transforms.Stack()), sampler, 5)
    del sampler
    gc.collect()
    assert targets(loader) == [[25, 36, 49, 64, 81]]


@pytest.mark.parametrize("workers", [0, 2])
def test_an_error_in_a_dataset_reaches_the_loop(lt, squares, workers):
    loader = in_order(lt, squares(fails_at=5), lt.data.DataLoaderOptions(2).workers(workers))
    with pytest.raises(KeyError, match="5"):
        list(loader)


def test_a_loop_may_stop_early(lt, squares):
    loader = in_order(lt, squares().map(lt.data.transforms.Stack()), lt.data.DataLoaderOptions(2).workers(2))
    next(iter(loader))
    assert targets(loader) == [[0, 1], [4, 9], [16, 25], [36, 49], [64, 81]]


def test_tensors_as_a_dataset(lt):
    dataset = lt.data.datasets.TensorDataset(lt.arange(6).view(3, 2))
    loader = in_order(lt, dataset.map(lt.data.transforms.Stack[lt.data.TensorExample]()), 2)
    assert [batch.data().to_torch().tolist() for batch in loader] == [[[0, 1], [2, 3]], [[4, 5]]]


def test_a_function_as_a_transform(lt, squares):
    dataset = squares().map(lt.data.transforms.TensorLambda(lambda each: each + 1)).map(lt.data.transforms.Stack())
    assert next(iter(in_order(lt, dataset, 2))).data().to_torch().tolist() == [[1], [2]]


def test_a_program_may_end_while_its_workers_are_busy():
    program = """
import time
from generated import libtorch as lt
class Slow(lt.data.datasets.Dataset):
    def get(self, index): return time.sleep(0.01) or (lt.ones([1]), lt.ones([1]))
    def size(self): return 1000
loader = lt.data.make_data_loader(Slow(), lt.data.DataLoaderOptions(4).workers(2))
print(len(next(iter(loader))))
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "4\n", "")


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_worker_gives_no_batch_of_the_wrong_type(lt, squares):
    dataset = squares()
    dataset.get = lambda index: None
    with pytest.raises(TypeError, match="must be an Example"):
        list(in_order(lt, dataset, lt.data.DataLoaderOptions(3).workers(1)))


def test_a_sampler_in_python(lt, squares):
    class Backwards(lt.data.samplers.SequentialSampler):
        def next(self, batch_size):
            indices = super().next(batch_size)
            return [9 - each for each in indices.value()] if indices.has_value() else None

    assert targets(lt.data.make_data_loader(squares().map(lt.data.transforms.Stack()), Backwards(2), 2)) == [[81, 64]]
