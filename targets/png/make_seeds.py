"""Writes the seeds: tiny images of each colour type, with the common ancillary chunks."""

import struct
import zlib
from pathlib import Path

GRAY, RGB, PALETTE, GRAY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GRAY: 1, RGB: 3, PALETTE: 1, GRAY_ALPHA: 2, RGBA: 4}
# The first column, first row and the two strides of each interlacing pass.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
SIDE = 4


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def image(colour: int, depth: int, *chunks: bytes, interlaced: bool = False, level: int = 9) -> bytes:
    rows = b""
    for left, top, across, down in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        if row_bytes := (len(range(left, SIDE, across)) * CHANNELS[colour] * depth + 7) // 8:
            for y in range(top, SIDE, down):
                row_filter = 0 if colour == PALETTE else (y + depth) % 5
                rows += bytes([row_filter, *((x + y) % 4 for x in range(row_bytes))])
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, depth, colour, 0, 0, interlaced))
    pixels = chunk(b"IDAT", zlib.compress(rows, level))
    return b"".join([b"\x89PNG\r\n\x1a\n", header, *chunks, pixels, chunk(b"IEND", b"")])


COLOURS = chunk(b"PLTE", bytes(range(0, 240, 20)))
SEEDS = {
    "gray-1": image(GRAY, 1),
    "gray-8": image(GRAY, 8, chunk(b"tRNS", b"\0\1"), level=0),
    "gray-16": image(GRAY, 16, chunk(b"sBIT", b"\x0c")),
    "gray-alpha": image(GRAY_ALPHA, 8, chunk(b"bKGD", b"\0\x80")),
    "palette-2": image(PALETTE, 2, COLOURS),
    "palette-8": image(PALETTE, 8, COLOURS, chunk(b"tRNS", b"\0\x80")),
    "rgb-8": image(RGB, 8),
    "rgb-16": image(RGB, 16, chunk(b"gAMA", struct.pack(">I", 45455))),
    "rgb-interlaced": image(RGB, 8, interlaced=True),
    "rgb-text": image(RGB, 8, chunk(b"tEXt", b"Title\0seed"), chunk(b"pHYs", struct.pack(">IIB", 72, 72, 0))),
    "rgba-8": image(RGBA, 8, chunk(b"sRGB", b"\0")),
    "rgba-16": image(RGBA, 16),
}

if __name__ == "__main__":
    for name, data in SEEDS.items():
        (Path(__file__).parent / "seeds" / f"{name}.png").write_bytes(data)
