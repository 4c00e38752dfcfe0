"""Compares t-SNE and UMAP with openTSNE and umap-learn, in time and in quality.

Set LABELLED to a folder of CSV files, each with a column "class", to compare on those too.
"""

import gzip
import json
import os
import time
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from inputs import curved, generated, training_digits
from measure import UNROLL, WORK, Run, Table, duration, memory, once, unroll
from scipy.spatial import KDTree
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

Array = Any
Labelled = tuple[Array, Array]

MARGIN = 0.005  # Either score may be this much worse than the peer's.
SEEDS = (1, 2, 3)
INPUT, COORDS = WORK / "settling.npy", WORK / "settled.csv"


def built_in(name: str, n: int) -> Labelled:
    x = generated(name, n)
    table = pd.read_csv(WORK / "generated.csv")
    return x, table["class"].to_numpy()


def principal_axes(x: Array, classes: Array) -> Labelled:
    return PCA(50, random_state=0).fit_transform(x), classes


@cache
def many_digits() -> Labelled:
    """MNIST's training set if that is at hand, and otherwise the built-in digits at six shifts."""
    if images := os.environ.get("MNIST"):
        with gzip.open(images.replace("images-idx3", "labels-idx1")) as file:
            return principal_axes(training_digits(), np.frombuffer(file.read(), np.uint8, offset=8))
    x, classes = built_in("mnist", 10_000)
    shifted = [np.roll(x, pixels, axis=1) for pixels in (0, 1, -1, 28, -28, 29)]
    return principal_axes(np.vstack(shifted), np.tile(classes, len(shifted)))


def table_of(file: Path) -> Labelled:
    table = pd.read_csv(file)
    return table.drop(columns="class").to_numpy(float), table["class"].to_numpy()


def data_sets() -> list[tuple[str, Callable[[], Labelled], float]]:
    """Each comes with the ratio of times that it must reach."""
    files = sorted(Path(os.environ.get("LABELLED", os.devnull)).glob("*.csv"))
    return [
        ("digits, 5,000 × 50", lambda: principal_axes(*built_in("mnist", 5000)), 8),
        ("digits, 60,000 × 50", many_digits, 4),
        ("digits, 5,000 × 784", lambda: built_in("mnist", 5000), 4),
        ("small digits, 1,797 × 64", lambda: load_digits(return_X_y=True), 4),
        ("s-curve, 5,000 × 3", lambda: built_in("s-curve", 5000), 4),
        *((file.stem, partial(table_of, file), 4) for file in files),
    ]


@cache
def peer_of(method: str) -> Callable[[Array], Array]:
    """Returns a library's fit on all cores, with its code compiled already."""
    import openTSNE
    import umap

    def fit(x: Array) -> Array:
        with warnings.catch_warnings(action="ignore"):
            if method == "umap":
                return umap.UMAP().fit_transform(x)
            return np.array(openTSNE.TSNE(n_jobs=-1, random_state=0).fit(x))

    if method == "umap":
        for n in (500, 4200):  # It has one route for few rows and another for many.
            fit(curved(n, 10))
    return fit


def scores(coords: Array, classes: Array) -> Array:
    """Returns the nearest-neighbour error and the trustworthiness of an embedding of INPUT."""
    first, second = KDTree(coords).query(coords, 2)[1].T
    nearest = np.where(first == np.arange(len(coords)), second, first)
    file = WORK / "scored.npy"
    np.save(file, np.ascontiguousarray(coords, float))
    report = once(UNROLL, "score", INPUT, "--standardize=false", "--embedding", file).output
    return np.array([np.mean(classes[nearest] != classes), json.loads(report)["trustworthiness"]])


def command(method: str, seed: int = 1) -> list[object]:
    fixed = ["--standardize=false", "--backend=cpu", "-o", COORDS]
    return ["embed", INPUT, "--method", method, "--seed", seed, *fixed]


def our_scores(method: str, classes: Array) -> Array:
    def of_seed(seed: int) -> Array:
        once(UNROLL, *command(method, seed))
        return scores(pd.read_csv(COORDS).to_numpy(), classes)

    return np.mean([of_seed(seed) for seed in SEEDS], axis=0)


def compare(wanted: Callable[..., bool], misses: list[str]) -> None:
    columns = ["Work", "Unroll", "Peer", "Ratio", "Target"]
    columns += ["Error", "Peer's", "Trustworthiness", "Peer's"]
    table = Table("Neighbour embeddings", columns, misses)
    for method in ("umap", "tsne"):
        for name, make, target in data_sets():
            if not wanted("Neighbour embeddings", f"{method}, {name}"):
                continue
            x, classes = make()
            np.save(INPUT, np.ascontiguousarray(x))
            ours, fit = unroll(*command(method)), peer_of(method)
            start = time.perf_counter()
            coords = fit(x)
            peer = Run(time.perf_counter() - start)
            ratio = peer.seconds / ours.seconds
            error, trust = our_scores(method, classes)
            peer_error, peer_trust = scores(coords, classes)
            table.row(
                f"{method}, {name}",
                *(duration(ours), duration(peer), f"{ratio:.1f}×", f"{target}×"),
                *(f"{score:.3f}" for score in (error, peer_error, trust, peer_trust)),
                met=ratio >= target and max(error - peer_error, peer_trust - trust) <= MARGIN,
            )


def scale(wanted: Callable[..., bool], misses: list[str]) -> None:
    title = "umap, curved:50, n = 1,000,000"
    if wanted("Scale", title):
        np.save(INPUT, curved(1_000_000, 50))
        run = once(UNROLL, *command("umap"))
        table = Table("UMAP at scale", ["Work", "Unroll", "Peak"], misses)
        table.row(title, duration(run), memory(run), met=run.seconds < 180 and run.megabytes < 4000)
