"""Writes the seeds: a font of a triangle and a curve, in five formats. fontTools comes with matplotlib."""

import io
from pathlib import Path
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString, T2CharString
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from fontTools.ttLib.tables.ttProgram import Program

GLYPHS = [".notdef", "A", "B"]
EEXEC_KEY, CHARSTRING_KEY = 55665, 4330


def start(truetype: bool) -> FontBuilder:
    builder = FontBuilder(1000, isTTF=truetype)
    builder.updateHead(created=1 << 31, modified=1 << 31)
    builder.setupGlyphOrder(GLYPHS)
    builder.setupCharacterMap({ord("A"): "A", ord("B"): "B"})
    return builder


def finish(builder: FontBuilder, flavor: str | None = None) -> bytes:
    builder.setupHorizontalMetrics(dict.fromkeys(GLYPHS, (600, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Seed", "psName": "Seed"}, mac=False)
    builder.setupPost()
    builder.font.flavor = flavor
    stream = io.BytesIO()
    builder.save(stream)
    return stream.getvalue()


def instructions(text: str) -> Program:
    program = Program()
    program.fromAssembly(text)
    return program


def table(tag: str, **fields: Any) -> Any:
    made = newTable(tag)
    vars(made).update(fields)
    return made


def truetype(hinted: bool = False, flavor: str | None = None) -> bytes:
    pen = TTGlyphPen({"A": None})
    glyphs = {".notdef": pen.glyph()}
    pen.moveTo((0, 0))
    pen.lineTo((250, 700))
    pen.qCurveTo((500, 400), (500, 0))
    pen.closePath()
    glyphs["A"] = pen.glyph()
    pen.addComponent("A", (0.5, 0, 0, 1, 50, 0))
    glyphs["B"] = pen.glyph()
    builder = start(truetype=True)
    builder.setupGlyf(glyphs)
    if hinted:
        font = builder.font
        glyphs["A"].program = instructions("SVTCA[0] PUSH[] 1 0 CALL[] IUP[0]")
        font["fpgm"] = table("fpgm", program=instructions("PUSH[] 0 FDEF[] MDAP[1] ENDF[]"))
        font["prep"] = table("prep", program=instructions("PUSH[] 64 SCVTCI[]"))
        vars(font["maxp"]).update(maxFunctionDefs=1, maxStackElements=8, maxSizeOfInstructions=8)
        pairs = KernTable_format_0()
        vars(pairs).update(coverage=1, kernTable={("A", "B"): -50})
        font["kern"] = table("kern", version=0, kernTables=[pairs])
    return finish(builder, flavor)


def outline(*prefix: int | str, suffix: tuple[str, ...] = ()) -> list[int | str]:
    curve = [100, -100, 100, -200, 50, -400, "rrcurveto"]
    return [*prefix, 0, 700, "hstem", 0, 0, "rmoveto", 250, 700, "rlineto", *curve, *suffix, "endchar"]


def compact() -> bytes:
    builder = start(truetype=False)
    charstrings = {name: T2CharString(program=outline()) for name in GLYPHS}
    builder.setupCFF("Seed", {}, charstrings, {"BlueValues": [0, 10, 690, 700]})
    return finish(builder)


def type1() -> bytes:
    charstring = T1CharString(program=outline(0, 600, "hsbw", suffix=("closepath",)))
    charstring.compile()
    code, _ = eexec.encrypt(bytes(4) + charstring.bytecode, CHARSTRING_KEY)
    glyphs = b"".join(b"/%s %d RD %s ND\n" % (name.encode(), len(code), code) for name in GLYPHS)
    private = b"seed/Private 2 dict begin\n/BlueValues [0 10] def\n/CharStrings 3 dict dup begin\n"
    hidden, _ = eexec.encrypt(private + glyphs + b"end\nend\nclosefile\n", EEXEC_KEY)
    return (
        b"%!PS-AdobeFont-1.0: Seed\n/FontName /Seed def\n/FontType 1 def\n/Encoding StandardEncoding def\n"
        b"/FontMatrix [0.001 0 0 0.001 0 0] def\n/FontBBox {0 0 500 700} def\ncurrentfile eexec\n"
        + hidden.hex().encode()
        + b"\ncleartomark\n"
    )


BITMAP = b"""STARTFONT 2.1
FONT seed
SIZE 2 72 72
FONTBOUNDINGBOX 3 2 0 0
STARTPROPERTIES 2
FONT_ASCENT 2
FONT_DESCENT 0
ENDPROPERTIES
CHARS 1
STARTCHAR A
ENCODING 65
SWIDTH 600 0
DWIDTH 3 0
BBX 3 2 0 0
BITMAP
40
E0
ENDCHAR
ENDFONT
"""
SEEDS = {
    "plain.ttf": truetype(),
    "hinted.ttf": truetype(hinted=True),
    "web.woff": truetype(flavor="woff"),
    "compact.otf": compact(),
    "type1.pfa": type1(),
    "bitmap.bdf": BITMAP,
}

if __name__ == "__main__":
    for name, data in SEEDS.items():
        (Path(__file__).parent / "seeds" / name).write_bytes(data)
