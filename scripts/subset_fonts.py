"""Rebuild assets/fonts from the Inter family (Debian: fonts-inter, python3-fonttools).

Usage: python3 scripts/subset_fonts.py /usr/share/fonts/opentype/inter
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

# Latin, Greek, Cyrillic, punctuation, super- and subscripts, arrows and mathematics.
UNICODES = "20-17F,2B0-2FF,370-3FF,400-45F,1D40-1D6A,2010-20AC,2190-2193,2200-2265,25A0-25CF,2713"


def build(source: Path, target: Path) -> None:
    """Write a subset of source whose default digits all have one width."""
    font = TTFont(source)
    # Gio cannot turn on the tnum feature, so the character map points at its glyphs.
    gsub = font["GSUB"].table
    tnum = next(r.Feature for r in gsub.FeatureList.FeatureRecord if r.FeatureTag == "tnum")
    tabular = gsub.LookupList.Lookup[tnum.LookupListIndex[0]].SubTable[0].mapping
    for table in font["cmap"].tables:
        for code in b"0123456789":
            if code in table.cmap:
                table.cmap[code] = tabular.get(table.cmap[code], table.cmap[code])
    subsetter = subset.Subsetter(subset.Options(layout_features=["kern"], hinting=False))
    subsetter.populate(unicodes=subset.parse_unicodes(UNICODES))
    subsetter.subset(font)
    font.save(target)


if __name__ == "__main__":
    out = Path(__file__).resolve().parent.parent / "assets" / "fonts"
    for weight in ("Regular", "Medium", "SemiBold"):
        build(Path(sys.argv[1]) / f"Inter-{weight}.otf", out / f"Inter-{weight}.otf")
