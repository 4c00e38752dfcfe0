"""Times the way from raw single-cell counts to pseudotime, beside scanpy."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from measure import WORK, Run, Table, best, duration, memory, unroll
from scipy import sparse, stats

Array = Any

MOST_MEGABYTES, MOST_BEHIND = 1000, 0.03


def simulate(cells: int, genes: int, file: Path) -> None:
    """Writes about 1,100 counts a cell, on a trunk that splits in three. The first is the root."""
    import anndata

    random = np.random.default_rng(cells)
    age = random.random(cells)
    age[0], fork = 0, 0.35
    branch = np.where(age < fork, 0, random.integers(1, 4, cells))
    base = random.normal(0, 1.3, genes)
    programs = 1.5 * random.normal(size=(4, genes)) * (random.random((4, genes)) < 0.12)
    parts = []
    for rows in np.array_split(np.arange(cells), cells // 1000):
        trunk = np.minimum(age[rows], fork) / fork
        limb = 1.5 * np.maximum(age[rows] - fork, 0) / (1 - fork)
        rates = np.exp(base + trunk[:, None] * programs[0] + limb[:, None] * programs[branch[rows]])
        rates *= (1100 * random.lognormal(0, 0.3, len(rows)) / rates.sum(1))[:, None]
        parts.append(sparse.csr_matrix(random.poisson(rates).astype(np.float32)))
    labels = pd.DataFrame({"age": age}, index=[f"cell{i}" for i in range(cells)])
    anndata.AnnData(sparse.vstack(parts).tocsr(), obs=labels).write_h5ad(file)


def counts(cells: int, genes: int) -> Path:
    file = WORK / f"cells-{cells}-{genes}.h5ad"
    if not file.exists():
        simulate(cells, genes, file)
    return file


def scanpy_pseudotime(file: Path, times: list[Array]) -> Run:
    import scanpy as sc

    start = time.perf_counter()
    data = sc.read_h5ad(file)
    sc.pp.normalize_total(data)
    sc.pp.log1p(data)
    sc.pp.highly_variable_genes(data, n_top_genes=2000, subset=True)
    sc.pp.pca(data, 50)
    sc.pp.neighbors(data)
    data.uns["iroot"] = 0
    sc.tl.diffmap(data)
    sc.tl.dpt(data)
    times[:] = [data.obs["dpt_pseudotime"]]
    return Run(time.perf_counter() - start)


def compare(wanted: Callable[..., bool], misses: list[str]) -> None:
    columns = ["Work", "Unroll", "scanpy", "Ratio", "Target", "Our peak", "Rank correlations"]
    table = Table("Cells", columns, misses)
    for cells, genes, target in ((4_000, 3_000, 2), (30_000, 10_000, 3)):
        title = f"{cells:,} cells × {genes:,} genes, to pseudotime"
        if wanted("Cells", title):
            table_row(table, title, counts(cells, genes), target)


def table_row(table: Table, title: str, file: Path, target: float) -> None:
    out = WORK / "ours.csv"
    command = ["embed", file, "--method", "diffusion", "--root", 1, "--backend=cpu", "-o", out]
    unroll(*command)  # Like scanpy's first run, this one is not counted.
    ours = unroll(*command)
    times: list[Array] = []
    scanpy_pseudotime(file, times)  # The first run compiles its kernels.
    peer = best(lambda: scanpy_pseudotime(file, times))
    result = pd.read_csv(out)
    own, theirs = (stats.spearmanr(result["age"], t)[0] for t in (result["pseudotime"], times[0]))
    ratio = peer.seconds / ours.seconds
    table.row(
        *(title, duration(ours), duration(peer), f"{ratio:.1f}×", f"{target}×", memory(ours)),
        f"{own:.3f}, {theirs:.3f}",
        met=ratio >= target and ours.megabytes < MOST_MEGABYTES and own >= theirs - MOST_BEHIND,
    )
