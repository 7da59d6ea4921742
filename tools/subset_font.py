"""Make the two math fonts from STIX Two Math: one with the symbols of ordinary statistics, and one with all.

npm pack @fontsource/stix-two-math@5.3.0 && tar xzf fontsource-stix-two-math-5.3.0.tgz
pip install "fonttools[woff]"
python tools/subset_font.py package/files/stix-two-math-latin-400-normal.woff2
"""

import sys
from copy import deepcopy
from pathlib import Path

from fontTools import subset
from fontTools.misc.transform import Offset, Scale, Transform
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.otTables import MathGlyphConstruction, MathGlyphVariantRecord

from sitegen.rendering.tex.symbols import ACCENTS, COMMON

FONTS = Path(__file__).parent.parent / "sitegen" / "theme" / "assets" / "fonts"
WIDE_ACCENTS = {"~": "\u0303", "ˇ": "\u030c"}
BARS = "|‖∣∥"
BAR_HEIGHTS = (1187, 1427, 1667, 1907, 2145)  # those of the font's brackets
WIDEST_ROOT = 850
ROOT_HEIGHTS = (950, 1150, 1350, 1600)  # the font's next is 1855


def add_copy(font: TTFont, original: str, name: str, transform: Transform) -> None:
    outline, pen = DecomposingRecordingPen(font.getGlyphSet()), TTGlyphPen(None)
    font.getGlyphSet()[original].draw(outline)
    outline.replay(TransformPen(pen, transform))
    font["glyf"][name] = pen.glyph()
    font["glyf"][name].recalcBounds(font["glyf"])
    font["hmtx"][name] = tuple(round(length * transform.xx) for length in font["hmtx"][original])


def tall_forms(font: TTFont, character: str) -> MathGlyphConstruction:
    variants = font["MATH"].table.MathVariants
    position = variants.VertGlyphCoverage.glyphs.index(font.getBestCmap()[ord(character)])
    return variants.VertGlyphConstruction[position]


def of_height(font: TTFont, original: str, name: str, height: int) -> MathGlyphVariantRecord:
    """Adds a copy that is stretched about its middle."""
    glyph = font["glyf"][original]
    middle = (glyph.yMin + glyph.yMax) / 2
    stretch = Offset(0, middle).scale(1, height / (glyph.yMax - glyph.yMin)).translate(0, -middle)
    add_copy(font, original, name, stretch)
    record = MathGlyphVariantRecord()
    record.VariantGlyph = name
    record.AdvanceMeasurement = height
    return record


def lower_accents(font: TTFont) -> None:
    """WebKit stands an accent's baseline on the letter, and the others its ink. On the baseline, these are the same."""
    for accent in ACCENTS:
        name = font.getBestCmap()[ord(accent)]
        add_copy(font, name, name, Offset(0, -font["glyf"][name].yMin))


def add_wider_accents(font: TTFont) -> None:
    """Browsers stretch only the spacing accents, and the font has wide forms only of the combining ones."""
    variants, names = font["MATH"].table.MathVariants, font.getBestCmap()
    constructions = dict(zip(variants.HorizGlyphCoverage.glyphs, variants.HorizGlyphConstruction, strict=True))
    for spacing, combining in WIDE_ACCENTS.items():
        wide = deepcopy(constructions[names[ord(combining)]])
        wide.MathGlyphVariantRecord[0].VariantGlyph = names[ord(spacing)]
        constructions[names[ord(spacing)]] = wide
    variants.HorizGlyphCoverage.glyphs = sorted(constructions, key=font.getGlyphID)
    variants.HorizGlyphConstruction = [constructions[name] for name in variants.HorizGlyphCoverage.glyphs]


def add_taller_bars(font: TTFont) -> None:
    """The font builds tall bars from pieces, which WebKit does only from twice their height on."""
    for bar in BARS:
        sizes = tall_forms(font, bar).MathGlyphVariantRecord
        name = sizes[0].VariantGlyph
        sizes += [of_height(font, name, f"{name}.{height}", height) for height in BAR_HEIGHTS]


def even_out_roots(font: TTFont) -> None:
    """Chromium leaves room for the widest root sign whichever it draws, and hangs a tall one far below a letter."""
    forms = tall_forms(font, "√")
    least, *larger = forms.MathGlyphVariantRecord
    for name in {*(size.VariantGlyph for size in larger), *(part.glyph for part in forms.GlyphAssembly.PartRecords)}:
        add_copy(font, name, name, Scale(WIDEST_ROOT / font["hmtx"][name][0], 1))
    name = least.VariantGlyph
    between = [of_height(font, name, f"{name}.{height}", height) for height in ROOT_HEIGHTS[1:]]
    forms.MathGlyphVariantRecord = [of_height(font, name, name, ROOT_HEIGHTS[0]), *between, *larger]


def write_subset(source: str, characters: set[int], name: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    font.ensureDecompiled()
    lower_accents(font)
    add_wider_accents(font)
    add_taller_bars(font)
    even_out_roots(font)
    font.setGlyphOrder(font["glyf"].glyphOrder)
    # A formula places each symbol by itself, so kerning and ligatures would only add weight.
    subsetter = subset.Subsetter(subset.Options(hinting=False, name_IDs=["*"], layout_features=[]))
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    font.save(FONTS / name)


def main(source: str) -> None:
    write_subset(source, set(map(ord, COMMON)), "stix-two-math-common.woff2")
    write_subset(source, set(TTFont(source).getBestCmap()), "stix-two-math.woff2")


if __name__ == "__main__":
    main(*sys.argv[1:])
