"""Times Unroll beside its Python peers, and checks that their answers agree.

Usage: run.py [PATTERN]   runs the rows whose section or title matches, or all
The sections are Headline, Untuned, Scale, Search, Cliffs, Colouring, Growth, Cells,
Neighbour embeddings, Other work and Drawing.
"Every kind" is Growth in full, and runs only if it is named.
Set MNIST to the path of train-images-idx3-ubyte.gz to include all 60,000 digits.
Prints Markdown tables, and fails if a target is missed.
"""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import cases
import cells
import inputs
import large
import numpy as np
import pandas as pd
import settling
from cases import Case
from measure import (
    ROOT,
    UNROLL,
    WORK,
    Run,
    Table,
    best,
    call,
    duration,
    go_benchmarks,
    memory,
    once,
    unroll,
)
from scipy.spatial import procrustes
from sklearn.manifold import trustworthiness

Array = Any

BOUND = 1e-3
OURS, PEER, REPORT = WORK / "ours.csv", WORK / "peer.npy", WORK / "report.json"
misses: list[str] = []


def wanted(*words: str) -> bool:
    return bool(re.search(" ".join(sys.argv[1:]), " ".join(words), re.IGNORECASE))


def resolved(case: Case) -> Case:
    if case.method == "kpca" and not case.sigma2:
        return replace(case, sigma2=float(np.load(inputs.path(case.shape, case.n)).var(0).sum()))
    return case


def run_peer(case: Case, solver: str) -> tuple[Run, Array]:
    settings = {"method": case.method, "dims": case.dims, "k": case.k, "solver": solver}
    settings |= {"sigma2": case.sigma2} if case.sigma2 else {}
    script, file = ROOT / "scripts/bench/peers.py", inputs.path(case.shape, case.n)
    run = once(sys.executable, script, json.dumps(settings), file, PEER)
    return replace(run, seconds=float(run.output)), np.load(PEER)


def compute_time(command: list[object]) -> Run:
    once(UNROLL, *command, "--report", REPORT)
    return Run(json.loads(REPORT.read_text())["seconds"])


def run_ours(case: Case) -> tuple[Run, Array]:
    command = ["embed", inputs.path(case.shape, case.n), "--method", case.method, "-o", OURS]
    command += ["--dims", case.dims, "--backend", "cpu"]
    command += ["--k", case.k] if case.k else []
    command += ["--sigma2", case.sigma2] if case.sigma2 else []
    run = unroll(*command)
    if case.method == "pca":  # reading the file takes longer than the peer's whole fit
        run.seconds = best(lambda: compute_time(command)).seconds
    return run, pd.read_csv(OURS).to_numpy()


def compare(section: str, rows: list[Case]) -> None:
    columns = ["Work", "Unroll", "Peer", "Ratio", "Target", "Our peak", "Peer's peak", "Gap"]
    table = Table(section, columns, misses)
    for case in (row for row in rows if wanted(section, row.title())):
        ours, coords = run_ours(resolved(case))
        peers = [run_peer(resolved(case), solver) for solver in case.solvers]
        peer = min((run for run, _ in peers), key=lambda run: run.seconds)
        ratio, gap = peer.seconds / ours.seconds, np.sqrt(procrustes(peers[0][1], coords)[2])
        # scikit-learn's Hessian method computes LTSA, and AMG stops far short of the bound.
        comparable = case.method != "hessian" and case.solvers[0] != "amg"
        target = f"{case.target}×" if case.target else ""
        table.row(
            case.title(),
            *(duration(ours), duration(peer), f"{ratio:.1f}×", target),
            *(memory(ours), memory(peer), f"{gap:.0e}" if comparable else f"({gap:.0e})"),
            met=ratio >= case.target and (gap <= BOUND or not comparable),
        )


def scale() -> None:
    columns = ["Method", "n = 100,000", "n = 1,000,000", "Growth", "Peak"]
    table = Table("Scale", columns, misses)
    for method in (case.method for case in cases.LEVEL_STEP if wanted("Scale", case.method)):
        small, big = (
            unroll("embed", inputs.path("roll", n), "--method", method, "--backend=cpu", "-o", OURS)
            for n in (100_000, 1_000_000)
        )
        growth = big.seconds / small.seconds
        room = 4000 if method in ("isomap", "laplacian") else 8000
        met = big.megabytes < room and growth <= large.MOST_GROWTH
        table.row(method, duration(small), duration(big), f"{growth:.0f}×", memory(big), met=met)


def level_step() -> tuple[Run, Run]:
    peers = sum(run_peer(resolved(c), c.solvers[0])[0].seconds for c in cases.LEVEL_STEP)
    return go_benchmarks("LevelStep$", "./app/...")["LevelStep"], Run(peers)


def reading() -> tuple[Run, Run]:
    file = WORK / "wide.csv"
    if not file.exists():
        pd.DataFrame(inputs.curved(102_000, 50)).add_prefix("x").to_csv(file, index=False)
    ours = unroll("embed", file, "--method", "pca", "--dims", 1, "-o", OURS)
    return ours, call(lambda: pd.read_csv(file))


def scoring() -> tuple[Run, Run]:
    file = inputs.path("roll", 10_000)
    unroll("embed", file, "-o", OURS)
    x, y = np.load(file), pd.read_csv(OURS, float_precision="round_trip").to_numpy()
    theirs: list[float] = []
    pairs = ((x, y), (y, x))
    peer = call(lambda: theirs.extend(trustworthiness(a, b, n_neighbors=12) for a, b in pairs))
    ours = unroll("score", file, "--embedding", OURS)
    scores = json.loads(ours.output)
    assert np.allclose([scores["trustworthiness"], scores["continuity"]], theirs[:2], atol=1e-6)
    return ours, peer


def export() -> tuple[Run, Run]:
    ours = unroll("generate", "--dataset", "noise", "--n", 1_000_000, "-o", OURS)
    table = pd.read_csv(OURS)
    return ours, call(lambda: table.to_csv(WORK / "peer.csv", index=False))


def start_up() -> tuple[Run, Run]:
    return unroll("--version"), call(lambda: once(sys.executable, "-c", "import sklearn.manifold"))


def study() -> tuple[Run, Run]:
    run = once(sys.executable, ROOT / "scripts/bench/study.py", UNROLL)
    ours, peer = run.output.splitlines()[-1].split()
    return Run(float(ours)), Run(float(peer))


TASKS: list[tuple[str, Callable[[], tuple[Run, Run]], float]] = [
    ("A level step in the window: six methods, n = 3,500", level_step, 24.6),
    ("Reading 100 MB of CSV (ours includes a PCA)", reading, 2.1),
    ("Trustworthiness and continuity, n = 10,000", scoring, 41.9),
    ("Writing 1,000,000 rows of CSV (ours includes making them)", export, 7.8),
    ("Start-up (the peer imports scikit-learn)", start_up, 56.8),
    ("Some levels of the study", study, 25.1),
]


def other_work() -> None:
    table = Table("Other work", ["Work", "Unroll", "Peer", "Ratio", "Target"], misses)
    for title, task, target in TASKS:
        if wanted("Other work", title):
            ours, peer = task()
            ratio = peer.seconds / ours.seconds
            times = duration(ours), duration(peer), f"{ratio:.1f}×", f"{target}×"
            table.row(title, *times, met=ratio >= target)


def drawing() -> None:
    if wanted("Drawing"):
        table = Table("Drawing", ["Benchmark", "Time"], misses)
        for name, run in go_benchmarks("Frame|FirstPicture", "./...").items():
            table.row(name, duration(run))


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    compare("Headline", cases.HEADLINE + ([cases.ALL_DIGITS] if os.environ.get("MNIST") else []))
    compare("Untuned", cases.UNTUNED)
    scale()
    large.search(wanted, misses)
    large.cliffs(wanted, misses)
    large.colouring(wanted, misses)
    large.growth(wanted, misses)
    if "every kind" in " ".join(sys.argv[1:]).lower():
        large.every_kind(misses)
    cells.compare(wanted, misses)
    settling.compare(wanted, misses)
    settling.scale(wanted, misses)
    other_work()
    drawing()
    if misses:
        sys.exit("\nMissed a target or disagreed with the peer:\n  " + "\n  ".join(misses))


if __name__ == "__main__":
    main()
