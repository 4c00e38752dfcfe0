"""Writes the reference embeddings in compute/testdata, which the Go tests hold Unroll to.

Usage: python scripts/reference.py train-images-idx3-ubyte.gz train-labels-idx1-ubyte.gz

The two files are MNIST's training set. Needs NumPy, SciPy and scikit-learn; uses no part of Unroll.
"""

import gzip
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA, KernelPCA
from sklearn.manifold import Isomap, LocallyLinearEmbedding, SpectralEmbedding

Array = Any
Case = dict[str, Any]

FOLDER = Path(__file__).resolve().parent.parent / "compute" / "testdata"
ROLL_ROWS = 800
ONES_ROWS = 400
SCIPY_METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "cosine": "cosine"}

CASES: dict[str, list[Case]] = {
    "roll": [
        {"method": "pca"},
        {"method": "kpca", "sigma2": 900},
        {"method": "kpca", "sigma2": 50, "dims": 3},
        {"method": "isomap", "k": 8},
        {"method": "isomap", "radius": 9},
        {"method": "isomap", "k": 8, "metric": "manhattan"},
        {"method": "lle", "k": 12},
        {"method": "laplacian", "k": 8},
        {"method": "laplacian", "k": 10, "sigma2": 10},
        {"method": "laplacian", "radius": 9},
        {"method": "diffusion", "sigma2": 3},
        {"method": "diffusion", "sigma2": 5, "alpha": 1, "t": 10},
        {"method": "diffusion", "sigma2": 200, "alpha": 0.5, "t": 2},
        {"method": "ltsa", "k": 12},
        {"method": "hessian", "k": 12},
        {"method": "mlle", "k": 12},
    ],
    "ones": [
        {"method": "pca"},
        {"method": "kpca", "sigma2": 25},
        {"method": "isomap", "k": 12},
        {"method": "isomap", "k": 12, "dims": 5},
        {"method": "isomap", "k": 12, "metric": "cosine"},
        {"method": "lle", "k": 12},
        {"method": "laplacian", "k": 12},
        {"method": "laplacian", "k": 12, "sigma2": 8},
        {"method": "laplacian", "k": 12, "metric": "cosine"},
        {"method": "diffusion", "sigma2": 4},
        {"method": "diffusion", "sigma2": 10, "alpha": 1, "t": 3},
        {"method": "ltsa", "k": 30},
        {"method": "hessian", "k": 30},
        {"method": "mlle", "k": 12},
    ],
}


def roll() -> Array:
    rng = np.random.default_rng(1)
    angle = rng.uniform(1.5 * np.pi, 4.5 * np.pi, ROLL_ROWS)
    height = rng.uniform(0, 100, ROLL_ROWS)
    return np.column_stack([angle * np.cos(angle), height, angle * np.sin(angle)])


def ones(images: str, labels: str) -> Array:
    with gzip.open(images) as file:
        pixels = np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784)
    with gzip.open(labels) as file:
        digits = np.frombuffer(file.read(), np.uint8, offset=8)
    return pixels[digits == 1][:ONES_ROWS] / 255


def nearest(distances: Array, k: int) -> Array:
    others = distances + np.diag(np.full(len(distances), np.inf))
    return np.argsort(others, axis=1, kind="stable")[:, :k]


def graph(distances: Array, case: Case) -> Array:
    """Says which pairs are joined. A graph in pieces has no unique answer to compare with."""
    if "radius" in case:
        joined = distances <= case["radius"]
        np.fill_diagonal(joined, False)
    else:
        joined = np.zeros(distances.shape, bool)
        np.put_along_axis(joined, nearest(distances, case["k"]), True, axis=1)
        joined |= joined.T
    assert connected_components(joined)[0] == 1, f"{case}: the graph is in pieces"
    return joined


def diffusion(kernel: Array, alpha: float, t: float, dims: int) -> Array:
    density = kernel.sum(1) ** alpha
    kernel = kernel / np.outer(density, density)
    degree = kernel.sum(1)
    values, vectors = eigh(kernel, np.diag(degree / degree.sum()))
    values = values / degree.sum()
    wanted = slice(-2, -2 - dims, -1)
    return vectors[:, wanted] * values[wanted] ** t


def loose_penalty(x: Array, neighbors: Array) -> Array:
    """LLE's penalty on the rows that few list, if there is one that no patch would hold."""
    listed = np.bincount(neighbors.ravel(), minlength=len(x))
    residuals = np.zeros((len(x), len(x)))
    for i in np.flatnonzero((2 * listed < neighbors.shape[1]) & (listed.min() == 0)):
        offsets = x[neighbors[i]] - x[i]
        gram = offsets @ offsets.T
        ridge = 1e-3 * np.trace(gram) * np.eye(len(gram))
        weights = np.linalg.solve(gram + ridge, np.ones(len(gram)))
        residuals[i, i], residuals[i, neighbors[i]] = 1, -weights / weights.sum()
    return residuals.T @ residuals


def tangent_alignment(x: Array, neighbors: Array, dims: int, hessian: bool) -> Array:
    """LTSA, which penalises all that is not affine on a patch, or Hessian eigenmaps, which
    penalises the quadratic part. scikit-learn's Hessian method keeps all, and so equals LTSA."""
    form = loose_penalty(x, neighbors)
    first, second = np.triu_indices(dims)
    for rows in neighbors:
        tangent = np.linalg.svd(x[rows] - x[rows].mean(0), full_matrices=False)[0][:, :dims]
        terms = np.column_stack(
            [np.ones(len(rows)), tangent, tangent[:, first] * tangent[:, second]]
        )
        basis = np.linalg.qr(terms, mode="reduced" if hessian else "complete")[0]
        penalty = basis[:, dims + 1 :]
        form[np.ix_(rows, rows)] += penalty @ penalty.T
    return eigh(form, subset_by_index=(1, dims))[1]


def embed(x: Array, case: Case) -> Array:
    method, dims, k = case["method"], case.get("dims", 2), case.get("k")
    metric = case.get("metric", "euclidean")
    distances = cdist(x, x, SCIPY_METRICS[metric])
    kernel = np.exp(-(distances**2) / (2 * case.get("sigma2", np.inf)))
    if method == "pca":
        return PCA(dims, svd_solver="full").fit_transform(x)
    if method == "kpca":
        gamma = 1 / (2 * case["sigma2"])
        return KernelPCA(dims, kernel="rbf", gamma=gamma, eigen_solver="dense").fit_transform(x)
    if method == "diffusion":
        return diffusion(kernel, case.get("alpha", 0), case.get("t", 1), dims)

    joined = graph(distances, case)
    if method == "isomap":
        isomap = Isomap(n_neighbors=k, radius=case.get("radius"), n_components=dims)
        return isomap.set_params(metric=metric, eigen_solver="dense").fit_transform(x)
    if method == "laplacian":
        spectral = SpectralEmbedding(dims, affinity="precomputed", eigen_tol=0.0, random_state=0)
        return spectral.fit_transform(joined * kernel)

    neighbors = nearest(distances, case["k"])
    if method == "hessian" or (method == "ltsa" and len(np.unique(neighbors)) < len(x)):
        return tangent_alignment(x, neighbors, dims, method == "hessian")
    variant = {"lle": "standard", "ltsa": "ltsa", "mlle": "modified"}[method]
    local = LocallyLinearEmbedding(n_neighbors=k, n_components=dims, method=variant)
    return local.set_params(eigen_solver="dense").fit_transform(x)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    inputs = {"roll": roll(), "ones": ones(sys.argv[1], sys.argv[2])}
    np.save(FOLDER / "roll.npy", inputs["roll"])
    lines = []
    for data, cases in CASES.items():
        for case in cases:
            settings = [f"{key}={value}" for key, value in case.items() if key != "method"]
            name = "-".join([data, case["method"], *settings]).replace("=", "_")
            np.save(FOLDER / f"{name}.npy", np.ascontiguousarray(embed(inputs[data], case), "f4"))
            lines.append(json.dumps({"name": name, "data": data, **case}))
    (FOLDER / "reference.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
