"""What is embedded, and how many times faster than the peer Unroll must be.

A target is three quarters of the ratio that the first release reached, and at least 2.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    method: str
    shape: str  # a built-in data set, NAME:LEVEL, or a shape from inputs.py with its columns
    n: int
    target: float = 2
    k: int = 0
    sigma2: float = 0  # for Kernel PCA, 0 stands for the data's total variance
    dims: int = 2
    solvers: tuple[str, ...] = ("arpack",)  # the peer's; the first gives the answer to agree with

    def title(self) -> str:
        settings = [f"{self.method}, {self.shape}, n = {self.n:,}"]
        settings += [f"k = {self.k}"] if self.k else []
        settings += [f"σ² = {self.sigma2:g}"] if self.sigma2 else []
        settings += [f"{self.dims} dims"] if self.dims != 2 else []
        return ", ".join(settings)


UNTIMED = 0  # the target of work that takes the peer no longer than a process takes to start
ONES = ("mnist-ones", 6742)
AMG = ("arpack", "amg")
SPARSE, DENSE = ("sparse",), ("dense",)

HEADLINE = [
    Case("isomap", "roll", 3500, 30.4, k=12),
    Case("isomap", "roll", 10_000, 83.2, k=12),
    Case("isomap", *ONES, 31.7, k=12),
    Case("lle", "roll", 100_000, 19.7, k=12),
    Case("lle", *ONES, 7.8, k=12),
    Case("laplacian", "roll", 100_000, 3, k=12, solvers=AMG),
    Case("laplacian", "turned:40", 4000, 3, k=25, solvers=AMG),
    Case("laplacian", *ONES, 3.7, k=12, solvers=AMG),
    Case("diffusion", "roll", 10_000, 14.5, sigma2=1, solvers=SPARSE),
    Case("diffusion", *ONES, 4.3, sigma2=4, solvers=DENSE),
    Case("kpca", "roll", 10_000, 20.3),
    Case("kpca", *ONES, 4.7),
    Case("pca", *ONES, 2),
    Case("ltsa", "roll", 20_000, 45.3, k=12),
    Case("hessian", "roll", 20_000, 30, k=12),
    Case("mlle", "roll", 20_000, 46.2, k=12),
]

# The exact solver would take hours on this graph, so only the fastest peer runs.
ALL_DIGITS = Case("laplacian", "mnist-train", 60_000, 3.9, k=12, solvers=("amg",))

LEVEL_STEP = [
    Case("isomap", "roll", 3500, k=12),
    Case("lle", "roll", 3500, k=12),
    Case("laplacian", "roll", 3500, k=12),
    Case("diffusion", "roll", 3500, sigma2=1, solvers=SPARSE),
    Case("kpca", "roll", 3500),
    Case("pca", "roll", 3500),
]

UNTUNED = [
    Case("isomap", "s-curve", 200, UNTIMED, k=10),
    Case("isomap", "twin-peaks", 1000, 2.7, k=5),
    Case("isomap", "toroidal-helix", 4000, 45, k=30),
    Case("isomap", "s-curve", 3000, 27.6, k=50),
    Case("isomap", "curved:1000", 2000, 5.3, k=15, dims=10),
    Case("isomap", "clusters:30", 4000, 24, k=8),
    Case("lle", "s-curve", 200, UNTIMED, k=10),
    Case("lle", "twin-peaks", 20_000, 11.8, k=20),
    Case("lle", "s-curve", 5000, 6, k=50),
    Case("lle", "curved:100", 8000, 5.4, k=15, dims=10),
    Case("lle", "clusters:10", 4000, 8.9, k=20),
    Case("lle", "mnist", 3000, 5.4, k=30),
    Case("laplacian", "punctured-sphere", 30_000, 2, k=50, solvers=AMG),
    Case("laplacian", "s-curve", 50_000, 2.8, k=7, dims=10, solvers=AMG),
    Case("laplacian", "curved:10", 30_000, 2, k=10, solvers=AMG),
    Case("laplacian", "curved:1000", 5000, 2, k=5, solvers=AMG),
    Case("laplacian", "clusters:50", 6000, 2, k=15, solvers=AMG),
    Case("laplacian", "dimension:5", 10_000, 2, k=12, dims=4, solvers=AMG),
    Case("laplacian", "mnist", 10_000, 4.1, k=10, dims=10, solvers=AMG),
    Case("diffusion", "s-curve", 8000, 5.7, sigma2=0.003, solvers=SPARSE),
    Case("diffusion", "twin-peaks", 5000, 2, sigma2=0.05, solvers=DENSE),
    Case("diffusion", "curved:100", 6000, 3.5, sigma2=3, dims=10, solvers=DENSE),
    Case("diffusion", "clusters:20", 8000, 5.6, sigma2=8, solvers=DENSE),
    Case("kpca", "s-curve", 6000, 6, sigma2=0.05, dims=10),
    Case("kpca", "curved:10", 8000, 5.5),
    Case("kpca", "curved:1000", 4000, 2.1, dims=10),
    Case("kpca", "clusters:100", 8000, 6.2),
    Case("pca", "curved:1000", 20_000, 2, dims=10),
    Case("pca", "clusters:100", 1_000_000, 2),
]
