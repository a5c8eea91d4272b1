"""Times sample_world against the C call beneath it: sample_world.py FILE SEQUENCE"""

import sys
import time
from collections.abc import Callable

import numpy as np

import reel
from reel.c import ffi, lib

TIMES = 10_000


def main(path: str, name: str) -> None:
    document = reel.load(path)
    seconds = np.linspace(0, document.sequences[name].duration, TIMES)

    # C is given its ticks and its memory, already touched, and does nothing but the one call.
    made = ffi.new("reel_document **")
    lib.reel_document_load(path.encode(), ffi.NULL, made, ffi.NULL)
    nodes = lib.reel_node_count(made[0])
    ticks = ffi.new("reel_ticks[]", [lib.reel_ticks_from_seconds(each) for each in seconds])
    matrices = ffi.new("reel_matrix[]", TIMES * nodes)
    arguments = made[0], lib.reel_sequence_find(made[0], name.encode()), ticks, TIMES, matrices

    sides: dict[str, Callable[[], object]] = {
        "C": lambda: lib.reel_sample_nodes(*arguments, nodes, ffi.NULL),
        "Python": lambda: document.sample_world(name, seconds),
    }
    taken: dict[str, list[float]] = {side: [] for side in sides}
    for _ in range(51):
        for side, run in sides.items():
            start = time.perf_counter()
            run()
            taken[side].append(time.perf_counter() - start)
    if document.sample_world(name, seconds).swapaxes(2, 3).tobytes() != ffi.buffer(matrices)[:]:
        sys.exit("the two sides differ")
    c, python = (np.median(taken[side]) * 1e3 for side in sides)
    print(f"{nodes} nodes: C {c:.2f} ms, Python {python:.2f} ms, {python / c:.2f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
