"""Runs the study's protocol on a few levels with scikit-learn and SciPy, and then with Unroll.

Usage: study.py UNROLL [VARIANT:LEVEL...]

Both see the same samples. Prints their results side by side, and on the last line Unroll's seconds
and the peers'. Ours include writing the report; the peers' leave out making the samples.
"""

import io
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from peers import diffusion, fit
from scipy.spatial import KDTree

Array = Any
Candidate = tuple[str, float, float]  # a method, its k or σ², and t
Scorer = Callable[[Candidate], tuple[float, float]]

LEVELS = ["density:1000", "noise:0.25"]
MEASURES = ["q_clas", "q_reg"]
TUNING_SEED, TRIALS = 1, 10


def grids(variance: float) -> dict[str, list[Candidate]]:
    by_k = {m: [(m, float(k), 1.0) for k in range(4, 21)] for m in ("isomap", "lle", "laplacian")}
    steps = (1, 2, 3, 5, 10, 15, 25)
    return by_k | {
        "diffusion": [("diffusion", width, t) for width in (0.75, 1, 2, 3, 5) for t in steps],
        "kpca": [("kpca", share * variance, 1) for share in (1 / 16, 1 / 4, 1, 4)],
        "pca": [("pca", 0, 1)],
    }


def q_clas(coords: Array, classes: Array) -> float:
    first, second = KDTree(coords).query(coords, 2)[1].T
    nearest = np.where(first == np.arange(len(coords)), second, first)
    return float(np.mean(classes[nearest] != classes))


def q_reg(coords: Array, target: Array) -> float:
    basis = np.linalg.qr(np.column_stack([np.ones(len(coords)), coords]))[0]
    errors = (target - basis @ (basis.T @ target)) / (1 - (basis**2).sum(1))
    return float(np.sqrt(np.mean(errors**2)))


def features(sample: Array) -> Array:
    return sample.filter(regex=r"^x\d+$").to_numpy()


def scorer(sample: Array) -> Scorer:
    """Scores candidates on a sample, with no fit repeated and one solve for all t."""
    x, dims = features(sample), sample.filter(regex=r"^true\d+$").shape[1]

    @cache
    def solve(method: str, setting: float) -> tuple[Array, Array]:
        if method == "diffusion":
            return diffusion(x, setting, dims, "sparse")
        return 1, fit(x, {"method": method, "dims": dims, "k": int(setting), "sigma2": setting})

    def score(candidate: Candidate) -> tuple[float, float]:
        method, setting, t = candidate
        try:
            values, vectors = solve(method, setting)
        except (RuntimeError, ValueError):
            return np.inf, np.inf
        coords = vectors * values**t
        classes, target = sample["class"].to_numpy(), sample["true1"].to_numpy()
        return q_clas(coords, classes), q_reg(coords, target)

    return score


def peer_level(tuning: Array, fresh: list[Array]) -> dict[tuple[str, str], float]:
    tune, trials = scorer(tuning), [scorer(sample) for sample in fresh]
    means = {}
    for method, grid in grids(features(tuning).var(0).sum()).items():
        searched = np.array([tune(candidate) for candidate in grid])
        for m, measure in enumerate(MEASURES):
            best = grid[searched[:, m].argmin()]
            means[method, measure] = float(np.mean([trial(best)[m] for trial in trials]))
    return means


def main() -> None:
    warnings.simplefilter("ignore")

    def unroll(*arguments: object) -> bytes:
        return subprocess.check_output([sys.argv[1], "--quiet", *map(str, arguments)])

    ours = peers = 0.0
    for variant, level in (name.split(":") for name in sys.argv[2:] or LEVELS):
        tables = (
            unroll("generate", "--dataset", variant, "--level", level, "--seed", TUNING_SEED + i)
            for i in range(TRIALS + 1)
        )
        samples = [pd.read_csv(io.BytesIO(t), float_precision="round_trip") for t in tables]
        start = time.perf_counter()
        means = peer_level(samples[0], samples[1:])
        peers += time.perf_counter() - start

        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            unroll("study", "-o", folder, "--variants", variant, "--levels", level)
            ours += time.perf_counter() - start
            results = pd.read_csv(f"{folder}/results.csv", index_col=["method", "measure"])
        for (method, measure), mean in means.items():
            own = results["mean"][method, measure]
            print(f"{variant} {level} {method:9} {measure:6} Unroll {own:.4f} peer {mean:.4f}")
    print(ours, peers)


if __name__ == "__main__":
    main()
