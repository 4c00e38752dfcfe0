"""Writes one small matrix in each binary format, with the tools that users write them with.

Usage: format_samples.py compute/dataset/testdata/formats
It needs numpy, scipy, pandas, pyarrow, h5py, anndata and hdf5storage.
"""

import datetime
import decimal
import os
import sys

import anndata
import h5py
import hdf5storage
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io
from scipy import sparse

X = np.array([[1, 0, 0, 2], [0, 3, 0, 0], [0, 0, 0, 0], [4, 0, 5, 0], [0, 6, 0, 7], [8, 0, 0, 9.0]])
CELLS = [f"c{i}" for i in range(6)]
GENES = ["Aa", "Bé", "Cc", "Dd"]
KINDS = ["B", "T", "B", "T", "T", "B"]
Y = np.array([1, 2, 1, 2, 2, 1])


def numpy_and_scipy() -> None:
    np.savez_compressed("dense.npz", big=np.zeros((9, 9)), X=X, y=Y, cell=CELLS, genes=GENES)
    for kind in ("csr", "csc", "coo"):
        sparse.save_npz(f"{kind}.npz", sparse.csr_array(X.astype(np.float32)).asformat(kind))
    scipy.io.mmwrite("coordinate.mtx", sparse.coo_array(X))
    scipy.io.mmwrite("array.mtx", X)


def matlab() -> None:
    beside = {"gnd": Y[:, None], "cell": np.array(CELLS, object), "genes": np.array(GENES, object)}
    scipy.io.savemat("dense.mat", {"run": {"fea": X}, **beside}, do_compression=True)
    scipy.io.savemat("sparse.mat", {"A": sparse.csc_array(X), "cell": np.array(CELLS)})
    scipy.io.savemat("stack.mat", {"faces": X.reshape(6, 2, 2).transpose(1, 2, 0).astype(np.uint8)})
    hdf5storage.savemat("v73.mat", {"fea": X, **beside}, store_python_metadata=False)


def single_cell() -> None:
    cells = pd.DataFrame({"batch": [*"aaabbb"], "cell_type": KINDS}, index=CELLS)
    cells["age"] = pd.array([1, None, 3, 4, 5, 6], "Int64")
    data = anndata.AnnData(sparse.csr_matrix(X), cells, pd.DataFrame(index=GENES))
    data.layers["half"] = sparse.csc_matrix(X / 2)
    data.obsm["X_umap"] = X[:, 2:]
    data.write_h5ad("cells.h5ad", compression="gzip")

    # This is Cell Ranger's layout, with an antibody after the genes.
    counts = sparse.csc_matrix(np.c_[X, Y].T.astype(np.int32))
    with h5py.File("10x.h5", "w") as file:
        packed = {"chunks": (4,), "compression": "gzip", "shuffle": True}
        file.create_dataset("matrix/data", data=counts.data, **packed)
        file.create_dataset("matrix/indices", data=counts.indices.astype(np.int64), **packed)
        file.create_dataset("matrix/indptr", data=counts.indptr, fletcher32=True, **packed)
        file["matrix/shape"] = counts.shape
        file["matrix/barcodes"] = np.char.encode(CELLS)
        file["matrix/features/name"] = np.char.encode([*GENES, "CD3"])
        file["matrix/features/feature_type"] = np.char.encode(["Gene Expression"] * 4 + ["Tag"])
    with h5py.File("cells.loom", "w") as file:
        file["matrix"], file["row_attrs/Gene"], file["col_attrs/CellID"] = X.T, GENES, CELLS
    with h5py.File("plain.h5", "w") as file:
        file["train/x"], file["cell"] = X.astype(">f4"), CELLS
        file["elsewhere"] = h5py.ExternalLink("cells.loom", "matrix")


def awkward() -> None:
    """Writes files that lack their matrix, or hold more than Unroll takes."""
    objects = np.array(KINDS, object)
    np.savez_compressed("objects.npz", data=X, kinds=objects)
    np.savez_compressed("vectors.npz", y=Y, z=Y)
    scipy.io.savemat("complex.mat", {"A": X, "Z": X * 1j}, do_compression=True)

    cells = pd.DataFrame({"ok": Y == 1}, index=CELLS)
    frame = pd.DataFrame({"u": X[:, 2], "kind": KINDS, "v": X[:, 3]}, index=CELLS)
    anndata.AnnData(obs=cells, obsm={"frame": frame}).write_h5ad("annotations.h5ad")
    anndata.AnnData(obs=cells).write_h5ad("unfinished.h5ad")
    with h5py.File("unfinished.h5ad", "a") as file:
        del file["var"]


def parquet() -> None:
    table = pd.DataFrame(X, CELLS, GENES).astype({"Aa": "uint8", "Bé": "float16", "Cc": "float32"})
    table["Dd"] = [decimal.Decimal(f"{v:.2f}") for v in X[:, 3]]
    table["type"] = pd.Categorical(KINDS)
    table["seen"] = pd.Timestamp("2024-01-31 12:30")
    table["born"] = datetime.date(1960, 2, 1)
    table["id"] = 2**60 + np.arange(6)
    table.to_parquet("table.parquet", row_group_size=4)
    lists = {"cell": CELLS, "tokens": Y, "vector": [*X[:2], None, *X[3:]], "raw": [b"\xff"] * 6}
    pq.write_table(pa.table(lists), "lists.parquet", compression="zstd")
    arrow = {"a": X[:3, 0], "b": Y[:3], "took": pa.array([90, 129600, 1], pa.duration("s"))}
    arrow["lap"] = pa.array([1500, None, 2], pa.duration("ms"))
    pq.write_table(pa.table(arrow), "arrow.parquet")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    numpy_and_scipy()
    matlab()
    single_cell()
    awkward()
    parquet()
