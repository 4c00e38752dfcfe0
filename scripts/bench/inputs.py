"""The benchmark's inputs, made once as .npy files. Peers and Unroll read the same ones."""

import gzip
import os
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from measure import UNROLL, WORK, once

Array = Any


def generated(dataset: str, n: int, *flags: object) -> Array:
    table = WORK / "generated.csv"
    once(UNROLL, "generate", "--dataset", dataset, "--n", n, *flags, "-o", table)
    return pd.read_csv(table, float_precision="round_trip").filter(regex=r"^x\d+$").to_numpy(float)


def curved(n: int, columns: int) -> Array:
    """A noisy three-dimensional manifold, bent through many columns."""
    rng = np.random.default_rng(columns)
    latent = rng.uniform(0, 1, (n, 3)) * [3, 2, 1.3]
    waves = latent @ rng.normal(size=(3, columns)) + rng.uniform(0, 2 * np.pi, columns)
    return np.sin(waves) + 0.02 * rng.normal(size=(n, columns))


def clusters(n: int, columns: int) -> Array:
    """Six Gaussian clusters of unequal size that just touch, so that the graph is connected."""
    rng = np.random.default_rng(columns)
    centres = rng.normal(size=(6, columns)) * 4.5 / np.sqrt(columns)
    return centres[rng.choice(6, n, p=np.arange(1, 7) / 21)] + rng.normal(size=(n, columns))


def turned(n: int, columns: int) -> Array:
    """The S-curve, turned into many columns."""
    axes = np.linalg.qr(np.random.default_rng(columns).normal(size=(columns, 3)))[0]
    return generated("s-curve", n) @ axes.T


def solid(n: int, columns: int) -> Array:
    return np.random.default_rng(columns).normal(size=(n, columns))


def tails(n: int, columns: int) -> Array:
    """Student's t with two degrees of freedom, so that no column has a finite variance."""
    return np.random.default_rng(columns).standard_t(2, size=(n, columns))


def counts(n: int, columns: int) -> Array:
    """Poisson counts whose rates follow five hidden factors."""
    rng = np.random.default_rng(columns)
    loadings = 0.4 * rng.normal(size=(5, columns))
    return rng.poisson(np.exp(rng.normal(size=(n, 5)) @ loadings)).astype(float)


def ties(n: int, columns: int) -> Array:
    """Answers on a scale of five, which follow four hidden factors."""
    rng = np.random.default_rng(columns)
    loadings = 0.6 * rng.normal(size=(4, columns))
    opinions = rng.normal(size=(n, 4)) @ loadings + 0.3 * rng.normal(size=(n, columns))
    return np.clip(np.round(opinions), -2, 2)


def shifted_digits(n: int, columns: int) -> Array:
    """MNIST's training digits, or else the built-in ones, under as many shifts as make n rows.

    With fewer columns than pixels, they are projected on their principal axes.
    """
    digits = training_digits() if os.environ.get("MNIST") else generated("mnist", 10_000)
    axes = np.linalg.eigh(np.cov(digits.T))[1][:, ::-1][:, :columns] if columns < 784 else None
    shifts = sorted(product(range(-5, 6), repeat=2), key=lambda shift: np.hypot(*shift))
    parts = (
        np.roll(digits.reshape(-1, 28, 28), shift, (1, 2)).reshape(-1, 784)
        for shift in shifts[: -(-n // len(digits))]
    )
    return np.vstack([part if axes is None else part @ axes for part in parts])[:n]


def training_digits() -> Array:
    with gzip.open(os.environ["MNIST"]) as file:
        return np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784) / 255


def untied(digits: Array) -> Array:
    """Pixels tie exactly at the k-th neighbour, and scikit-learn settles a tie by its rounding.

    One swap moves LLE by 1e-3, so the ink is changed by parts in a billion, and no tie is left.
    """
    return digits * (1 + 1e-9 * np.random.default_rng(0).normal(size=digits.shape))


WITH_COLUMNS = {
    "curved": curved,
    "clusters": clusters,
    "turned": turned,
    "solid": solid,
    "tails": tails,
    "counts": counts,
    "ties": ties,
    "digits": shifted_digits,
}


def make(shape: str, n: int) -> Array:
    name, _, number = shape.partition(":")
    if name == "roll":
        return generated("noise", n, "--level", 0)
    if name in WITH_COLUMNS:
        return WITH_COLUMNS[name](n, int(number))
    if name == "mnist-train":
        return untied(training_digits()[:n])
    if name.startswith("mnist"):
        return untied(generated(name, n))
    return generated(name, n, *(["--level", number] if number else []))


def path(shape: str, n: int) -> Path:
    file = WORK / f"{shape.replace(':', '-')}-{n}.npy"
    if not file.exists():
        np.save(file, np.ascontiguousarray(make(shape, n)))
    return file
