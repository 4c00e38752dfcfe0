"""Large data that is no thin sheet: the search beside PyNNDescent, the cliffs, and growth."""

import os
import time
from collections.abc import Callable
from itertools import cycle, product
from typing import Any

import inputs
import numpy as np
from measure import WORK, Run, Table, duration, go_benchmarks, memory, unroll
from sklearn.neighbors import NearestNeighbors

Array = Any
Wanted = Callable[..., bool]

K, LEAST_RECALL, MOST_GROWTH = 12, 0.99, 25
METHODS = ["laplacian", "lle", "isomap", "diffusion", "ltsa", "hessian", "mlle", "kpca", "pca"]
KINDS = ["solid:10", "tails:10", "counts:50", "ties:20"]
FEW, MANY = 21_000, 210_000  # Both are past the limit of the exact methods.


def embed(method: str, shape: str, n: int, *flags: object) -> Run:
    fixed = ["--backend=cpu", "-o", WORK / "ours.csv"]
    return unroll("embed", inputs.path(shape, n), "--method", method, *fixed, *flags)


def recalls(x: Array, *searches: Array) -> list[float]:
    """The share of the first K of each search's lists that are as near as the true K-th."""
    rows = np.random.default_rng(0).choice(len(x), 1000, replace=False)
    true = NearestNeighbors(n_neighbors=K + 1, algorithm="brute").fit(x).kneighbors(x[rows])[0]
    found = (np.linalg.norm(x[lists[rows, :K]] - x[rows, None], axis=2) for lists in searches)
    return [float(np.mean(distances <= true[:, -1:] * (1 + 1e-9))) for distances in found]


def descent(x: Array) -> tuple[Run, Array]:
    """PyNNDescent, compiled already, with the 20 neighbours that it needs for 99% of 12."""
    from pynndescent import NNDescent

    single = x.astype(np.float32)
    NNDescent(single[:5000], n_neighbors=20, n_jobs=-1)
    start = time.perf_counter()
    lists = NNDescent(single, n_neighbors=20, n_jobs=-1).neighbor_graph[0]
    return Run(time.perf_counter() - start), lists[:, 1:]  # Each row lists itself first.


def search(wanted: Wanted, misses: list[str]) -> None:
    columns = ["Work", "Unroll", "PyNNDescent", "Ratio", "Target", "Recall", "Peer's"]
    table = Table("Search", columns, misses)
    for n, width, whole_target in ((60_000, 784, 0), (300_000, 50, 1.5)):
        shape, title = f"digits:{width}", f"digits, {n:,} × {width}"
        if not wanted("Search", title):
            continue
        file = inputs.path(shape, n)
        os.environ["ROWS"] = str(file)
        ours = go_benchmarks("Approximate$", "./compute/internal/cpu")["Approximate"]
        x = np.load(file)
        peer, theirs = descent(x)
        shares = recalls(x, np.fromfile(f"{file}.lists", "<i4").reshape(n, -1), theirs)
        whole = embed("laplacian", shape, n, "--k", K)
        for work, run, target in (("neighbours", ours, 2), ("laplacian", whole, whole_target)):
            ratio = peer.seconds / run.seconds
            table.row(
                f"{work}, {title}",
                *(duration(run), duration(peer), f"{ratio:.1f}×", f"{target}×" if target else ""),
                *(f"{share:.1%}" for share in shares),
                met=ratio >= target and shares[0] >= LEAST_RECALL,
            )


# These run with default settings. Each has a method, a shape, rows, seconds and megabytes.
CLIFFS = [
    ("laplacian", "digits:50", 1_000_000, 60, 4000),
    ("lle", "solid:10", 25_000, 10, 2000),
    ("lle", "solid:10", 100_000, 60, 2000),
    ("lle", "solid:50000", 500, 2, 2000),
]


def cliffs(wanted: Wanted, misses: list[str]) -> None:
    table = Table("Cliffs", ["Work", "Unroll", "Limit", "Peak", "Limit"], misses)
    for method, shape, n, seconds, megabytes in CLIFFS:
        title = f"{method}, {shape}, n = {n:,}"
        if wanted("Cliffs", title):
            run, limit = embed(method, shape, n), Run(seconds, megabytes)
            met = run.seconds <= seconds and run.megabytes <= megabytes
            table.row(title, duration(run), duration(limit), memory(run), memory(limit), met=met)


def colouring(wanted: Wanted, misses: list[str]) -> None:
    """Times a later eigenvector of a million rows in the window's focused view."""
    table, limit = Table("Colouring", ["Method", "Unroll", "Limit"], misses), Run(3)
    if wanted("Colouring"):
        runs = go_benchmarks("LaterEigenvector", "./app/workspace", "-benchtime=1x")
        for name, run in runs.items():
            table.row(name, duration(run), duration(limit), met=run.seconds <= limit.seconds)


def tabulate_growth(section: str, pairs: list[tuple[str, str]], misses: list[str]) -> None:
    table = Table(section, ["Work", f"n = {FEW:,}", f"n = {MANY:,}", "Growth", "Peak"], misses)
    for method, shape in pairs:
        few, many = (embed(method, shape, n) for n in (FEW, MANY))
        ratio = many.seconds / few.seconds
        cells = duration(few), duration(many), f"{ratio:.0f}×", memory(many)
        table.row(f"{method}, {shape}", *cells, met=ratio <= MOST_GROWTH)


def growth(wanted: Wanted, misses: list[str]) -> None:
    """Gives each method one kind of data, in turn."""
    pairs = [pair for pair in zip(METHODS, cycle(KINDS)) if wanted("Growth", ", ".join(pair))]
    tabulate_growth("Growth", pairs, misses)


def every_kind(misses: list[str]) -> None:
    tabulate_growth("Every kind", list(product([*METHODS, "umap", "tsne"], KINDS)), misses)
