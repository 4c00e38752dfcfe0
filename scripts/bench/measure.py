"""Runs programs and tabulates their time and memory."""

import re
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
UNROLL = ROOT / "build" / "unroll"
WORK = ROOT / "build" / "bench"


@dataclass
class Run:
    seconds: float
    megabytes: float = 0
    output: str = ""


def once(*command: object) -> Run:
    """Times a whole process. GNU time starts it, so that our own memory is not counted."""
    peak = WORK / "peak"
    words = ["/usr/bin/time", "-f", "%M", "-o", str(peak), *map(str, command)]
    start = time.perf_counter()
    done = subprocess.run(words, capture_output=True, text=True, cwd=ROOT)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(f"{' '.join(words[5:])} failed: {done.stderr[-500:]}")
    return Run(seconds, int(peak.read_text()) * 1024 / 1e6, done.stdout)


def best(attempt: Callable[[], Run]) -> Run:
    """The fastest of ten attempts, or of as many as start within two seconds."""
    runs: list[Run] = []
    while len(runs) < 10 and sum(run.seconds for run in runs) < 2:
        runs.append(attempt())
    return min(runs, key=lambda run: run.seconds)


def unroll(*arguments: object) -> Run:
    return best(lambda: once(UNROLL, *arguments))


def call(function: Callable[[], object]) -> Run:
    def attempt() -> Run:
        start = time.perf_counter()
        function()
        return Run(time.perf_counter() - start)

    return best(attempt)


def go_benchmarks(pattern: str, packages: str, *flags: str) -> dict[str, Run]:
    output = once("go", "test", "-p=1", "-run=^$", f"-bench={pattern}", *flags, packages).output
    lines = re.findall(r"^Benchmark(\S+?)(?:-\d+)?\s+\d+\s+([\d.]+) ns/op", output, re.MULTILINE)
    return {name: Run(float(nanoseconds) / 1e9) for name, nanoseconds in lines}


def duration(run: Run) -> str:
    return f"{run.seconds * 1000:.3g} ms" if run.seconds < 0.9995 else f"{run.seconds:.3g} s"


def memory(run: Run) -> str:
    return f"{run.megabytes:,.0f} MB" if run.megabytes else ""


class Table:
    """A Markdown table that prints its rows as they come, and remembers missed targets."""

    def __init__(self, title: str, columns: list[str], misses: list[str]) -> None:
        self.header = f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}\n"
        self.misses = misses

    def row(self, *cells: str, met: bool = True) -> None:
        print(f"{self.header}| {' | '.join(cells)} |", flush=True)
        self.header = ""
        if not met:
            self.misses.append(cells[0])
