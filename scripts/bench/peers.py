"""The fastest way we know to run each method with scikit-learn and SciPy.

As a program: peers.py CASE-JSON INPUT.npy OUTPUT.npy prints the seconds of the fit alone.
"""

import json
import sys
import time
import warnings
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from scipy.spatial import KDTree
from sklearn.decomposition import PCA, KernelPCA
from sklearn.manifold import Isomap, LocallyLinearEmbedding, SpectralEmbedding
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph

Array = Any
Case = dict[str, Any]


def laplacian(x: Array, k: int, dims: int, solver: str) -> Array:
    graph = kneighbors_graph(x, k, n_jobs=-1)
    spectral = SpectralEmbedding(dims, affinity="precomputed", eigen_solver=solver, random_state=0)
    return spectral.fit_transform(graph.maximum(graph.T))


def truncated_kernel(x: Array, sigma2: float) -> Array:
    """The Gaussian kernel without its entries below 1e-8."""
    pairs = KDTree(x).query_pairs(np.sqrt(2 * sigma2 * np.log(1e8)), output_type="ndarray")
    squares = ((x[pairs[:, 0]] - x[pairs[:, 1]]) ** 2).sum(1)
    upper = sparse.csr_array((np.exp(-squares / (2 * sigma2)), pairs.T), shape=(len(x), len(x)))
    return upper + upper.T + sparse.eye_array(len(x))


def diffusion(x: Array, sigma2: float, dims: int, solver: str) -> tuple[Array, Array]:
    """Returns the eigenvalues and right eigenvectors, without the constant one."""
    if solver == "sparse":
        kernel = truncated_kernel(x, sigma2)
        root = np.sqrt(kernel.sum(1))
        scale = sparse.diags_array(1 / root)
        values, vectors = eigsh((scale @ kernel @ scale).tocsc(), dims + 1, sigma=1 + 1e-9)
    else:
        kernel = rbf_kernel(x, gamma=1 / (2 * sigma2))
        root = np.sqrt(kernel.sum(1))
        kernel /= root
        kernel /= root[:, None]
        values, vectors = eigsh(kernel, dims + 1, which="LA", tol=1e-8)
    order = np.argsort(-values)[1:]
    return values[order], vectors[:, order] / root[:, None] * np.linalg.norm(root)


def fit(x: Array, case: Case) -> Array:
    method, dims, k = case["method"], case.get("dims", 2), case.get("k", 12)
    if method == "pca":
        return PCA(dims, random_state=0).fit_transform(x)
    if method == "kpca":
        kpca = KernelPCA(dims, kernel="rbf", gamma=1 / (2 * case["sigma2"]), random_state=0)
        return kpca.set_params(eigen_solver="arpack").fit_transform(x)
    if method == "isomap":
        isomap = Isomap(n_neighbors=k, n_components=dims, eigen_solver="arpack", n_jobs=-1)
        return isomap.fit_transform(x)
    if method == "laplacian":
        return laplacian(x, k, dims, case.get("solver", "arpack"))
    if method == "diffusion":
        values, vectors = diffusion(x, case["sigma2"], dims, case["solver"])
        return vectors * values
    variant = {"lle": "standard", "mlle": "modified"}.get(method, method)
    local = LocallyLinearEmbedding(n_neighbors=k, n_components=dims, method=variant, n_jobs=-1)
    return local.set_params(eigen_solver="arpack", random_state=0).fit_transform(x)


def main() -> None:
    warnings.simplefilter("ignore")
    case, x = json.loads(sys.argv[1]), np.load(sys.argv[2])
    times: list[float] = []
    while len(times) < 10 and sum(times) < 2:
        start = time.perf_counter()
        coords = fit(x, case)
        times.append(time.perf_counter() - start)
    np.save(sys.argv[3], coords)
    print(min(times))


if __name__ == "__main__":
    main()
