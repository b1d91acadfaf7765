"""How figures look. A variant keeps its colour and marker throughout, and series differ in marker,
dash or hatch too, so that they survive greyscale."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import seaborn as sns
from matplotlib import font_manager

from reports.settings import Settings

#: For glyphs that the user's font lacks.
FALLBACK_FONT = "DejaVu Sans"
#: The font size of ticks, legends and titles, relative to that of axis labels.
SMALL_TEXT_SCALE = 0.88

_MARKERS = "osD^vPX<>ph"
_DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (6, 3)))
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "++", "oo")
#: A variant's number picks its colour and marker. Those that share a figure differ in both.
_VARIANTS = {
    "gpu-ttable-banked": 0,
    "cpu-openssl": 1,
    "gpu-ttable-shared": 2,
    "gpu-ttable-constant": 3,
    "gpu-ttable-shuffle": 4,
    "cpu-textbook": 5,
    "cpu-ttable": 6,
    "gpu-textbook-int": 9,
    "gpu-sbox-computed": 12,
    "gpu-keccak-shuffle": 13,
    "cpu-plain-hash": 16,
    "gpu-sbox-shared": 18,
    "gpu-textbook": 20,
    "gpu-keccak-redundant": 21,
    "gpu-sha2": 27,
    "gpu-keccak-shared": 29,
}


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    dash: Any
    hatch: str


def apply_theme(settings: Settings) -> None:
    file = font_manager.findfont(font_manager.FontProperties(family=[settings.font]))
    small = settings.font_size * SMALL_TEXT_SCALE
    sns.set_theme(
        context="paper",
        style="whitegrid",
        rc={
            "font.family": [settings.font, FALLBACK_FONT],
            "axes.labelsize": settings.font_size,
            "axes.titlesize": small,
            "xtick.labelsize": small,
            "ytick.labelsize": small,
            "legend.fontsize": small,
            "xtick.major.pad": 0,
            "ytick.major.pad": 0,
            "grid.color": "0.9",
            "hatch.linewidth": 0.5,
            # Publishers prefer Type 42, which cannot hold the outlines of an OpenType file.
            "pdf.fonttype": 3 if file.lower().endswith(".otf") else 42,
            "svg.hashsalt": "cipherbench",
            "text.hinting": "none",  # so that text is as wide in each format as in the layout
            "text.parse_math": False,  # a user's $ is a dollar sign
        },
    )


def looks(variants: Sequence[str], groups: Sequence[str], palette: Sequence[str]) -> list[Look]:
    """A look for each series, given its variant. If all have the same variant, colour and marker
    follow their groups, or else their order. Series of the same colour differ in dash."""
    if len(set(variants)) > 1 or len(variants) == 1:
        indices = [_index_of(variant) for variant in variants]
    elif len(set(groups)) > 1:
        indices = [list(dict.fromkeys(groups)).index(group) for group in groups]
    else:
        indices = list(range(len(variants)))
    colours = [index % len(palette) for index in indices]
    return [
        Look(
            palette[colours[position]],
            _MARKERS[index % len(_MARKERS)],
            _DASHES[colours[:position].count(colours[position]) % len(_DASHES)],
            _HATCHES[position % len(_HATCHES)],
        )
        for position, index in enumerate(indices)
    ]


def _index_of(variant: str) -> int:
    return _VARIANTS.get(variant, zlib.crc32(variant.encode()))
