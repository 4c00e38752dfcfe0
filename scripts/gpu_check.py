#!/usr/bin/env python3
"""Checks and times the GPU back end on this machine, beside PyTorch if that is installed.

Needs NumPy, and Go unless the programs were built elsewhere with --build-only.
Exits with an error if any answer is wrong. A software rasteriser is checked but not timed.
"""

import argparse
import gzip
import importlib.util
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = {"gpu.test": "./compute/gpu", "render.test": "./render"}
METHODS = ["pca", "kpca", "isomap", "lle", "laplacian", "diffusion", "ltsa", "hessian", "mlle"]
BOUND = 1e-3
K = 12


def run(*command: object) -> str:
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, cwd=ROOT)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def median_seconds(work: Callable[[], object], runs: int) -> float:
    """Times work after one run that warms the caches."""
    work()
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def build(programs: Path) -> None:
    options = ["-tags", "nowindow", "-ldflags", "-s -w", "-o"]
    run("go", "build", *options, programs / "unroll", "./cmd/unroll")
    for name, package in TESTS.items():
        run("go", "test", "-c", *options, programs / name, package)


def procrustes_gap(got: Path, want: Path) -> float:
    import numpy as np

    def unit(path: Path) -> np.ndarray:
        y = np.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, 1))
        y -= y.mean(axis=0)
        return y / np.linalg.norm(y)

    a, b = unit(got), unit(want)
    left, values, right = np.linalg.svd(a.T @ b)
    return float(np.linalg.norm(values.sum() * a @ left @ right - b))


def torch_seconds(table: Path) -> tuple[float, float]:
    """Returns the time from the host's memory and back, and the time on the device alone."""
    import numpy as np
    import torch

    host = torch.from_numpy(np.load(table).astype(np.float32))
    resident = host.cuda()
    most_rows = torch.cuda.mem_get_info()[0] // (16 * len(host))

    def search(x: torch.Tensor, rows: int, fetch: bool) -> None:
        x = x.cuda()
        parts = x.split(min(rows, most_rows))
        found = [torch.cdist(part, x).topk(K + 1, largest=False) for part in parts]
        if fetch:
            found = [(values.cpu(), indices.cpu()) for values, indices in found]
        torch.cuda.synchronize()

    def best(x: torch.Tensor, fetch: bool) -> float:
        return min(median_seconds(partial(search, x, rows, fetch), 5) for rows in (4096, 16384))

    seconds = best(host, True), best(resident, False)
    torch.cuda.empty_cache()
    return seconds


def has_torch() -> bool:
    if importlib.util.find_spec("torch") is None:
        return False
    import torch

    return bool(torch.cuda.is_available())


class Check:
    def __init__(self, programs: Path, scratch: Path) -> None:
        self.programs, self.scratch = programs, scratch

    def embed(self, backend: str, *arguments: object) -> Path:
        out = self.scratch / f"{backend}.csv"
        run(self.programs / "unroll", "embed", *arguments, "--backend", backend, "-o", out)
        return out

    def gap(self) -> float:
        """Compares the last embeddings of the two back ends."""
        gap = procrustes_gap(self.scratch / "gpu.csv", self.scratch / "cpu.csv")
        if not gap <= BOUND:
            sys.exit(f"the back ends differ by {gap:.1e}, which is above {BOUND}")
        return gap

    def benchmarks(self, test: str, name: str, runs: int, *flags: object) -> dict[str, list[str]]:
        """Returns the values and units that follow each benchmark's name."""
        options = ["-test.run=^$", f"-test.bench={name}", f"-test.benchtime={runs}x", *flags]
        rows = [line.split() for line in run(self.programs / test, *options).splitlines()]
        return {row[0].rsplit("-", 1)[0]: row[2:] for row in rows if "ns/op" in row}

    def agreement(self, rows: int) -> None:
        print("\nGap between the back ends after Procrustes alignment")
        for dataset in ("classic", "mnist-ones"):
            for method in METHODS:
                print(f"  {dataset:11}{method:10}", end="")
                for backend in ("cpu", "gpu"):
                    self.embed(backend, "--dataset", dataset, "--n", rows, "--method", method)
                print(f"{self.gap():.1e}")

    def neighbours(self, mnist: Path | None) -> None:
        import numpy as np

        tables = {"normal noise": np.random.default_rng(1).normal(size=(60000, 784))}
        if mnist:
            pixels = np.frombuffer(gzip.decompress(mnist.read_bytes()), np.uint8, offset=16)
            tables["MNIST"] = pixels.reshape(-1, 784) / 255
        print(f"\nExact {K} neighbours of 60,000 x 784, in seconds")
        path = self.scratch / "table.npy"
        for name, x in tables.items():
            np.save(path, x)
            (row,) = self.benchmarks("gpu.test", "Table", 9, "-table", path).values()
            ours = dict(zip(row[1::2], map(float, row[::2]), strict=True))
            print(
                f"  {name}: GPU {ours['median-s']:.3f} (first call {ours['first-s']:.3f},"
                f" slowest cancel {ours['cancel-s']:.3f}), CPU {ours['cpu-s']:.3f}"
            )
            if has_torch():
                whole, alone = torch_seconds(path)
                print(
                    f"    PyTorch {whole:.3f} ({alone:.3f} without transfers);"
                    f" ours is {ours['median-s'] / whole:.2f} of its time"
                )

    def commands(self) -> None:
        print("\nWhole `unroll embed --exact` processes, in seconds: cpu, gpu, auto, and the gap")
        roll = ["--dataset", "noise", "--level", "0"]
        for name, data, method, rows in [
            ("roll", roll, "isomap", 10000),
            ("roll", roll, "isomap", 20000),
            ("roll", roll, "isomap", 30000),
            ("roll", roll, "isomap", 50000),
            ("digits", ["--dataset", "mnist"], "kpca", 10000),
            ("roll", roll, "tsne", 60000),
            ("roll", roll, "umap", 60000),
        ]:
            arguments = [*data, "--n", rows, "--method", method, "--exact"]
            print(f"  {method:7}{name:7}{rows:6}", end="")
            for backend in ("cpu", "gpu", "auto"):
                print(f"{median_seconds(partial(self.embed, backend, *arguments), 3):7.2f}", end="")
            print(f"  {self.gap():.1e}" if method in METHODS else "")  # Descents drift apart.

    def milliseconds(self, title: str, test: str, name: str) -> None:
        print(f"\n{title}, in milliseconds")
        for case, row in self.benchmarks(test, name, 5).items():
            print(f"  {case.partition('/')[2]:36}{float(row[0]) / 1e6:8.1f}")

    def everything(self, mnist: Path | None) -> None:
        doctor = run(self.programs / "unroll", "doctor")
        print(doctor)
        for test, package in TESTS.items():
            run(self.programs / test)
            print(f"The tests of {package} pass")
        if "software rasteriser" in doctor:
            self.agreement(600)
            return
        self.agreement(3500)
        self.neighbours(mnist)
        self.commands()
        self.milliseconds("Stages with the device open", "gpu.test", "Stages")
        self.milliseconds("Frames", "render.test", "Frame")


def main() -> None:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mnist", type=absolute, help="MNIST's train-images-idx3-ubyte.gz")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--build-only", type=absolute, metavar="DIR", help="build into DIR and stop")
    where.add_argument("--built", type=absolute, metavar="DIR", help="use the programs in DIR")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        programs = options.built or options.build_only or Path(scratch)
        if not options.built:
            build(programs)
        if not options.build_only:
            Check(programs, Path(scratch)).everything(options.mnist)


if __name__ == "__main__":
    main()
