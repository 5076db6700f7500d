"""Programs that test_stress_scenarios.py runs, each in a process of its own."""

import atexit
import contextlib
import gc
import os
import random
import signal
import sys
import threading
import time
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor

from stressed_binding import Counted, wide
from stressed_binding import threads as cpp

THREADS = 8
# What is put here lives until the interpreter ends.
kept = []


class Doubler(cpp.Node):
    def step(self, n):
        return 2 * n


def alive():
    gc.collect()
    return Counted.alive()


def wait_until(condition):
    while not condition():
        time.sleep(0.001)


def wait_for_ticks():
    start = cpp.ticks()
    wait_until(lambda: cpp.ticks() > start + 20)


def on_threads(work):
    """The threads start together, so they also race to make each call for the first time."""
    sys.setswitchinterval(1e-5)
    barrier = threading.Barrier(THREADS)

    def start(number):
        barrier.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(start, range(THREADS)))


def use_everything(n):
    node, shared = cpp.Node(), cpp.shared()
    part = node.copy().borrow()
    node.link(shared)
    node.listen(lambda m: m + n)
    shared.close()
    assert (node.fire(1), node.next.step(n), part.check()) == (n + 1, n, 1)
    assert (cpp.drive(Doubler(), n), cpp.consume(Doubler()), cpp.consume(cpp.unique())) == (2 * n, 2, 1)
    assert cpp.call_on_thread(lambda m: m - n, 0) == -n
    assert cpp.call_pointer(lambda m: m - n, 0) == -n


# ---- Threads ----


def threads_create_call_and_drop():
    on_threads(lambda number: [use_everything(1000 * number + turn) for turn in range(40)])
    assert alive() == 0


def threads_get_their_own_exceptions():
    def fail(n):
        raise KeyError(n)

    def work(number):
        caught = []
        for call in [cpp.call, cpp.call_pointer] * 50:
            try:
                call(fail, number)
            except KeyError as error:
                caught += error.args
        return caught

    assert on_threads(work) == [[number] * 100 for number in range(THREADS)]


def threads_share_and_close():
    nodes = [cpp.Node() for _ in range(3)]
    actions = [
        lambda node: node.close(),
        lambda node: node.napping(),
        lambda node: node.step(1),
        lambda node: node.borrow().check(),
        lambda node: node.part.check(),
        lambda node: cpp.drive(node.copy(), 1),
        lambda node: cpp.Node().link(node),
    ]

    def work(number):
        chance = random.Random(number)
        for _ in range(600):
            index = chance.randrange(len(nodes))
            try:
                chance.choice(actions)(nodes[index])
            except ValueError:
                nodes[index] = chance.choice([cpp.Node, cpp.shared, cpp.unique, Doubler])()

    on_threads(work)
    nodes.clear()
    assert alive() == 0


def threads_race_to_give_one_object():
    nodes = [cpp.Node() for _ in range(300)]

    def work(number):
        given = 0
        for node in nodes:
            with contextlib.suppress(ValueError):
                given += cpp.consume(node)
        return given

    assert sum(on_threads(work)) == len(nodes)
    assert alive() == 0


def close_during_a_call(way):
    node = cpp.shared() if way == "shared" else Doubler() if way == "subclass" else cpp.Node()
    calls = {"argument": cpp.blocked_on, "element": lambda each: cpp.blocked_on_all([each])}
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(calls.get(way, cpp.Node.blocked), node)
        wait_until(cpp.waiting)
        node.close()
        during = alive()
        cpp.open_gate()
    assert (during, result.result(), alive()) == (1, 1, 0)


def lose_an_argument_while_the_next_is_converted(way):
    """What another thread can do at any moment, done here at each moment when a call runs Python code."""

    class Number:
        def __init__(self, item, moment):
            self.item, self.countdown = item, moment

        def __index__(self):
            self.countdown -= 1
            if self.countdown == 0:
                (wide.Item.close if way == "closed" else wide.by_unique)(self.item)
            return 1

    for moment in range(1, 5):
        with wide.Item() as item, contextlib.suppress(ValueError):
            wide.give_and_use(item, Number(item, moment))
        assert alive() == 0


def close_inside_its_own_callback():
    node = cpp.Node()
    node.listen(lambda n: node.close() or alive())
    assert (node.fire(0), alive()) == (1, 0)


def destructor_joins_a_thread_that_calls_back():
    with cpp.Ticker(lambda n: n):
        wait_for_ticks()
    ticker = cpp.Ticker(lambda n: n)
    wait_for_ticks()
    del ticker
    assert alive() == 0


# ---- Fork ----


def in_a_child(work):
    """The child leaves as a program does, through the interpreter's own exit."""
    with warnings.catch_warnings(action="ignore"):  # Python warns against forking a process that has threads.
        child = os.fork()
    if child == 0:
        signal.alarm(60)  # A child that hangs must not outlive the test.
        work()
        sys.exit()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0


def fork_with_live_objects():
    node = Doubler()
    node.hook(lambda n: n + 1)

    def child():
        assert (node.fire(1), cpp.drive(node, 2)) == (2, 4)
        node.close()
        for n in range(5):
            use_everything(n)
        assert alive() == 0

    in_a_child(child)
    assert (node.fire(1), cpp.drive(node, 2), alive()) == (2, 4, 1)


def fork_while_threads_run():
    stop = threading.Event()

    def churn():
        while not stop.is_set():
            cpp.Node().hook(lambda n: n)

    use_everything(0)
    sys.setswitchinterval(1e-5)
    workers = [threading.Thread(target=churn, daemon=True) for _ in range(2)]
    for worker in workers:
        worker.start()
    for _ in range(8):
        in_a_child(lambda: use_everything(1))
    stop.set()
    for worker in workers:
        worker.join()
    assert alive() == 0


def fork_while_cpp_is_in_a_callback():
    entered, leave = threading.Event(), threading.Event()
    caller = threading.Thread(target=cpp.call_on_thread, args=(lambda n: entered.set() or leave.wait(), 0), daemon=True)
    caller.start()
    entered.wait()
    in_a_child(lambda: use_everything(1))
    leave.set()
    caller.join()
    assert alive() == 0


# ---- Cycles ----


def cycle_through_a_function_pointer():
    def make():
        node = cpp.Node()
        node.hook(lambda n: node.step(n))
        assert node.fire(3) == 3

    make()
    assert alive() == 0


def cycle_through_a_subclass():
    node = Doubler()
    node.again = node.step
    node.hook(node.step)
    assert node.fire(2) == 4
    del node
    assert alive() == 0


def cycle_through_a_stored_function_ends_with_close():
    def make():
        node = Doubler()
        node.listen(node.step)
        return weakref.ref(node)

    reference = make()
    assert (alive(), reference().fire(2)) == (1, 4)
    reference().close()
    assert (alive(), reference()) == (0, None)


def cycles_collected_on_many_threads():
    def work(number):
        for _ in range(100):
            first, second = Doubler(), cpp.Node()
            first.link(second)
            second.link(first)
            second.hook(first.step)
            assert second.fire(number) == 2 * number

    gc.set_threshold(20, 2, 2)
    on_threads(work)
    assert alive() == 0


# ---- Exit ----


def exit_with_live_objects():
    node, other = Doubler(), cpp.shared()
    node.link(other)
    other.link(node)
    node.listen(node.step)
    other.hook(node.step)
    kept.extend([node, other, cpp.unique(), cpp.Node().borrow()])


def exit_with_a_late_user():
    class Late:
        def __init__(self):
            self.node = cpp.Node()

        def __del__(self):
            with self.suppress(ValueError):
                self.node.napping()

        suppress = contextlib.suppress

    kept.append(Late())
    atexit.register(use_everything, 1)


def exit_with_a_static_that_calls_back():
    cpp.keep_in_static(Doubler(), lambda n: n)


def exit_with_a_cpp_thread(way):
    for _ in range(3):
        if way == "override":
            cpp.detach_node(Doubler())
        elif way == "joined":
            kept.append(cpp.Ticker(lambda n: n))
        elif way == "pointer":
            cpp.detach_pointer(lambda n: n)
        elif way == "sleeping":
            cpp.detach(lambda n: time.sleep(0.001) or n)
        else:
            cpp.detach(lambda n: cpp.Node().napping())
    wait_for_ticks()


def exit_with_a_cpp_thread_stuck_in_a_callback():
    entered = threading.Event()
    cpp.detach(lambda n: entered.set() or threading.Event().wait())
    entered.wait()


def exit_with_a_daemon_thread(way):
    def forever(call):
        while True:
            call()

    work = {
        "blocked": lambda: cpp.Node().blocked(),
        "returning": lambda: cpp.Node().napping(),
        "calling back": lambda: cpp.call_forever(lambda n: time.sleep(0.0001) or n),
        "destroying": lambda: cpp.Ticker(lambda n: n),
    }[way]
    for _ in range(3):
        threading.Thread(target=forever, args=(work,), daemon=True).start()
    if way == "blocked":
        wait_until(cpp.waiting)
    elif way == "returning":
        wait_until(Counted.alive)
    else:
        wait_for_ticks()
