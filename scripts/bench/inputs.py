"""The benchmark's inputs, made once as .npy files. Peers and Unroll read the same ones."""

import gzip
import os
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


def training_digits() -> Array:
    with gzip.open(os.environ["MNIST"]) as file:
        return np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784) / 255


def untied(digits: Array) -> Array:
    """Pixels tie exactly at the k-th neighbour, and scikit-learn settles a tie by its rounding.

    One swap moves LLE by 1e-3, so the ink is changed by parts in a billion, and no tie is left.
    """
    return digits * (1 + 1e-9 * np.random.default_rng(0).normal(size=digits.shape))


def make(shape: str, n: int) -> Array:
    name, _, number = shape.partition(":")
    if name == "roll":
        return generated("noise", n, "--level", 0)
    if name == "curved":
        return curved(n, int(number))
    if name == "clusters":
        return clusters(n, int(number))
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
