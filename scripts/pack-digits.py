#!/usr/bin/env python3
"""Make the files in assets/digits from a folder with MNIST's four .gz files."""

import argparse
import gzip
import struct
from pathlib import Path

PIXELS = 28 * 28
ASSETS = Path(__file__).resolve().parent.parent / "assets" / "digits"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", type=Path)
    folder: Path = parser.parse_args().mnist

    def load(name: str) -> bytes:
        return gzip.decompress((folder / f"{name}-ubyte.gz").read_bytes())

    def save(name: str, idx: bytes) -> None:
        (ASSETS / f"{name}.idx.gz").write_bytes(gzip.compress(idx, mtime=0))

    images, labels = load("train-images-idx3")[16:], load("train-labels-idx1")[8:]
    ones = [images[i * PIXELS : (i + 1) * PIXELS] for i, d in enumerate(labels) if d == 1]
    save("ones-images", struct.pack(">4I", 0x803, len(ones), 28, 28) + b"".join(ones))
    save("test-images", load("t10k-images-idx3"))
    save("test-labels", load("t10k-labels-idx1"))


if __name__ == "__main__":
    main()
