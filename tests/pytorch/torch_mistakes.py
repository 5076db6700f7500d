"""Mistakes that ordinary use could make. `main` prints how each one ends.

Each runs in a child of its own, so that a crash is one result among the others.
"""

import copy
import gc
import json
import os
import signal

import torch
from torch_model import load_model
from torch_support import handle, new_ref, optionals, pt, tensor

from cxxmirror import LongPointer, Pointer, PointerScope

Ref, Meta, Operand, Sizes = pt.BackendMetaRef, pt.BackendMeta, pt.OperandInfo, pt.SizesAndStrides
Iterator, Items = pt.buffer_iterator, pt.TensorOptionalArrayRef


def closed(wrapper):
    wrapper.close()
    return wrapper


def items():
    return Items(optionals(), 3)


def after(wrapper, action):
    action(wrapper)
    gc.collect()
    return wrapper


def scoped():
    with PointerScope():
        return Sizes()


def exchanged():
    return after(Operand(handle(torch.ones(2))), lambda operand: operand.exchange_tensor(handle(torch.ones(3))))


def past_the_last_buffer():
    return Iterator(load_model(), False, False).increment()


def steal_twice():
    meta = Meta()
    return Ref.unsafe_steal_from_new(meta), Ref.unsafe_steal_from_new(meta)


def reclaim_twice():
    meta = new_ref().release()
    return Ref.reclaim(meta), Ref.reclaim(meta)


# By the exception that each must raise.
MISTAKES = {
    ValueError: {
        "dereference an empty ref": lambda: Ref().multiply(),
        "dereference a moved-from ref": lambda: after(new_ref(), Ref).multiply(),
        "reclaim a new object": lambda: Ref.reclaim(Meta()),
        "reclaim a borrowed object": lambda: Ref.reclaim(new_ref().get()),
        "reclaim twice": reclaim_twice,
        "copy a reference that nobody holds": lambda: Ref.reclaim_copy(Meta()),
        "share an object that nobody counts": lambda: Ref.unsafe_reclaim_from_nonowning(Meta()),
        "steal twice": steal_twice,
        "steal a borrowed object": lambda: Ref.unsafe_steal_from_new(new_ref().get()),
        "steal a released object": lambda: Ref.unsafe_steal_from_new(new_ref().release()),
        "steal an element of an array": lambda: Ref.unsafe_steal_from_new(Meta(2).getPointer(1)),
        "adopt a borrowed object": lambda: Ref(new_ref().get(), pt.DontIncreaseRefcount()),
        "adapt nothing": lambda: Ref.unsafe_adapt_non_heap_allocated(None, 1),
        "swap with a closed ref": lambda: new_ref().swap(closed(Ref())),
        "restore with no exchange": lambda: Operand(handle(torch.ones(2))).restore_original_tensor(),
        "restore twice": lambda: after(exchanged(), Operand.restore_original_tensor).restore_original_tensor(),
        "exchange twice": lambda: exchanged().exchange_tensor(handle(torch.ones(1))),
        "give a closed handle": lambda: Operand(closed(handle(torch.ones(1)))),
        "convert an undefined tensor": lambda: Operand().tensor().to_torch(),
        "use closed sizes": lambda: closed(Sizes()).size(),
        "use sizes after their scope": lambda: scoped().size(),
        "copy closed sizes": lambda: copy.copy(closed(Sizes())),
        "cast a null pointer and use it": lambda: Sizes(Pointer()).size(),
        "allocate a negative array": lambda: Sizes(-1),
        "take the slow path with a wrong old size": lambda: Sizes().resizeSlowPath(9, 7),
        "take the slow path for inline sizes": lambda: Sizes().resizeSlowPath(2, 1),
        "iterate a closed module": lambda: Iterator(closed(load_model()), True, False),
        "reverse a range": lambda: Items((view := items()).end(), view.begin()),
        "view closed data": lambda: Items(closed(optionals()), 3),
    },
    IndexError: {
        "size past the end": lambda: Sizes().size_at(1),
        "stride past the end": lambda: Sizes().stride_at(1),
        "read past one size": lambda: Sizes().size_at(0).get(1),
        "index a view past its end": lambda: Sizes().sizes_arrayref()[1],
        "use the end of an array": lambda: Sizes(2).position(2).size(),
        "move past an array": lambda: Sizes(2).getPointer(3),
        "dereference the end": lambda: Iterator().multiply(),
        "access the end": lambda: past_the_last_buffer().access(),
        "get past the end": lambda: items().get(3),
        "get from an empty view": lambda: Items().get(0),
        "index strides past their end": lambda: Operand().stride_bytes()[0],
    },
    OverflowError: {
        "negative size": lambda: Sizes().resize(-1),
        "enormous size": lambda: Sizes().resize(2**62),
        "size beyond 64 bits": lambda: Sizes().set_sizes(2**63),
        "negative index": lambda: items().get(-1),
    },
    RuntimeError: {
        "ask for the module as a buffer": lambda: Iterator(load_model(), True, True).multiply(),
        "too many strides": lambda: Sizes().set_strides(1, 2),
        "front of an empty view": lambda: Items().front(),
        "back of an empty view": lambda: Items().back(),
        "at past the end": lambda: items().at(3),
        "slice past the end": lambda: items().slice(4),
        "slice that overflows": lambda: items().slice(2, 2**64 - 1),
        "load what is no model": lambda: pt.load(__file__),
    },
    TypeError: {
        "cast an unrelated class": lambda: Sizes(Operand()),
        "assign an unrelated class": lambda: Sizes().put(Operand()),
        "zero an object": lambda: Operand().zero(),
        "write through a const view": lambda: items().front().put(tensor(1)),
        "call on another class": lambda: Sizes.size(Operand()),
        "None for a reference": lambda: new_ref().swap(None),
    },
    # Here only the absence of a crash is promised, not one kind of exception.
    Exception: {
        "length beyond the data": lambda: Items(optionals(), 4),
        "length with no data": lambda: Items(None, 2).front().has_value(),
        "range with no beginning": lambda: Items(None, optionals()).front().has_value(),
        "sizes longer than their data": lambda: pt.LongArrayRef(LongPointer(2), 3),
        "value of an empty optional": lambda: pt.TensorOptional().get().numel(),
        "device of an operand that has none": lambda: Operand().device().get().is_cpu(),
        "size of an undefined tensor": lambda: Operand().tensor().size(3),
        "dereference a new handle": lambda: pt.TensorBaseMaybeOwned().multiply().size(3),
    },
}


def views_outlive(make, use):
    owner = make()
    view = use(owner)
    owner.close()
    gc.collect()
    return view


def adopt_new_object():
    ref = Ref(Meta(), pt.DontIncreaseRefcount())
    twin = copy.copy(ref)
    twin.close()
    return ref.use_count()


# These look like mistakes, and must end as the value on the right or as an exception.
HAZARDS = {
    "increment the end": (lambda: Iterator().increment().notEquals(Iterator()), False),
    "increment past the end": (lambda: past_the_last_buffer().increment().notEquals(Iterator()), False),
    "use a view of closed sizes": (lambda: list(views_outlive(Sizes, Sizes.strides_arrayref)), [1]),
    "use the tensor of a closed operand": (lambda: views_outlive(exchanged, Operand.tensor).numel(), 3),
    "iterate a module closed meanwhile": (
        lambda: len(list(views_outlive(load_model, lambda module: Iterator(module, True, False)))),
        4,
    ),
    "use a view of data closed meanwhile": (
        lambda: views_outlive(optionals, lambda data: Items(data, 3)).back().get().numel(),
        4,
    ),
    "give a handle twice": (lambda: Operand(after(handle(torch.ones(2)), Operand)).tensor().numel() in (0, 2), True),
    "give an empty handle": (lambda: Operand(pt.TensorBaseMaybeOwned()).tensor().defined(), False),
    "validate an empty operand": (lambda: Operand().validate(), None),
    "options of an empty operand": (lambda: Operand().options().has_device(), False),
    "exchange into an empty operand": (lambda: Operand().exchange_tensor(handle(torch.ones(1))), None),
    "assign a ref to itself": (lambda: (ref := new_ref()).put(ref).use_count(), 1),
    "assign sizes to themselves": (lambda: (sizes := Sizes()).put(sizes).size(), 1),
    "adopt a new object without counting it": (adopt_new_object, 1),
    "release an empty ref": (lambda: Ref().release(), None),
    "drop what was released": (lambda: closed(new_ref().release()).isNull(), True),
}


def _raises(mistake, expected):
    try:
        return f"gave {mistake()!r}"
    except expected:
        return "ok"


def _survives(hazard, expected):
    try:
        result = hazard()
    except (ValueError, IndexError, RuntimeError):
        return "ok"
    return "ok" if result == expected else f"gave {result!r}"


def _in_a_child(judge, *arguments):
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(60)
            try:
                verdict = judge(*arguments)
            except Exception as error:
                verdict = f"raised {error!r}"
            gc.collect()
            os.write(writer, verdict.encode())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, encoding="utf-8") as pipe:
        verdict = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return f"crashed with status {status}" if status else verdict


def main():
    torch.set_num_threads(1)  # a forked child has no thread pool
    load_model()
    gc.freeze()
    verdicts = {name: _in_a_child(_raises, each, kind) for kind in MISTAKES for name, each in MISTAKES[kind].items()}
    print(json.dumps(verdicts | {name: _in_a_child(_survives, *each) for name, each in HAZARDS.items()}))
