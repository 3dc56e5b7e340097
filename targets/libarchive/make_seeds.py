"""Writes the seeds: the same small file in thirteen archive formats."""

import gzip
import io
import struct
import tarfile
import zipfile
import zlib
from pathlib import Path

NAME = b"a.txt"
TEXT = b"seed seed seed\n"
TIME = 1_600_000_000
DOS_DATE = (40 << 9) | (9 << 5) | 13
MODE = 0o100644


def tar(dialect: int, records: dict[str, str] | None = None) -> bytes:
    entry = tarfile.TarInfo(NAME.decode())
    entry.size, entry.mtime, entry.pax_headers = len(TEXT), TIME, records or {}
    return entry.tobuf(dialect) + TEXT.ljust(512, b"\0") + bytes(1024)


def cpio_newc() -> bytes:
    def entry(name: bytes, mode: int, body: bytes) -> bytes:
        fields = (1, mode, 0, 0, 1, TIME, len(body), 0, 0, 0, 0, len(name) + 1, 0)
        header = b"070701" + b"".join(b"%08X" % field for field in fields) + name + b"\0"
        return b"".join(part + bytes(-len(part) % 4) for part in (header, body))

    return entry(NAME, MODE, TEXT) + entry(b"TRAILER!!!", 0, b"")


def cpio_odc() -> bytes:
    def entry(name: bytes, mode: int, body: bytes) -> bytes:
        fields = b"".join(b"%06o" % field for field in (0, 1, mode, 0, 0, 1, 0))
        return b"070707%s%011o%06o%011o%s\0%s" % (fields, TIME, len(name) + 1, len(body), name, body)

    return entry(NAME, MODE, TEXT) + entry(b"TRAILER!!!", 0, b"")


def ar() -> bytes:
    header = b"%-16s%-12d%-6d%-6d%-8o%-10d`\n" % (NAME + b"/", TIME, 0, 0, MODE, len(TEXT))
    return b"!<arch>\n" + header + TEXT + b"\n" * (len(TEXT) % 2)


def zip_file() -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(NAME.decode()), TEXT, zipfile.ZIP_STORED)
        archive.writestr(zipfile.ZipInfo("b.txt"), TEXT, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def seven_zip() -> bytes:
    name = (NAME + b"\0").decode().encode("utf-16-le")
    packed = bytes([6, 0, 1, 9, len(TEXT), 0])
    one_copy_coder = bytes([7, 11, 1, 0, 1, 1, 0, 12, len(TEXT), 0])
    checksum = bytes([8, 10, 1]) + struct.pack("<I", zlib.crc32(TEXT)) + b"\0"
    files = bytes([5, 1, 17, len(name) + 1, 0]) + name + b"\0"
    header = b"\1\4" + packed + one_copy_coder + checksum + b"\0" + files + b"\0"
    start = struct.pack("<QQI", len(TEXT), len(header), zlib.crc32(header))
    return b"7z\xbc\xaf\x27\x1c\0\4" + struct.pack("<I", zlib.crc32(start)) + start + TEXT + header


def cab() -> bytes:
    file = struct.pack("<IIHHHH", len(TEXT), 0, 0, DOS_DATE, 0, 0x20) + NAME + b"\0"
    block = struct.pack("<IHH", 0, len(TEXT), len(TEXT)) + TEXT
    file_at = 36 + 8
    size = file_at + len(file) + len(block)
    header = b"MSCF" + struct.pack("<5I2B5H", 0, size, 0, file_at, 0, 3, 1, 1, 1, 0, 0, 0)
    return header + struct.pack("<IHH", file_at + len(file), 1, 0) + file + block


def lha() -> bytes:
    crc = 0
    for byte in TEXT:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0xA001 * (crc & 1)
    fields = struct.pack("<IIHHBBB", len(TEXT), len(TEXT), 0, DOS_DATE, 0x20, 0, len(NAME))
    header = b"-lh0-" + fields + NAME + struct.pack("<H", crc)
    return bytes([len(header), sum(header) % 256]) + header + TEXT + b"\0"


def warc() -> bytes:
    lines = [
        b"WARC/1.0",
        b"WARC-Type: resource",
        b"WARC-Target-URI: file://" + NAME,
        b"WARC-Date: 2020-09-13T12:26:40Z",
        b"Content-Length: %d" % len(TEXT),
    ]
    return b"\r\n".join([*lines, b"", TEXT, b"", b""])


SEEDS = {
    "ustar.tar": tar(tarfile.USTAR_FORMAT),
    "gnu.tar": tar(tarfile.GNU_FORMAT),
    "pax.tar": tar(tarfile.PAX_FORMAT, {"mtime": f"{TIME}.5", "uname": "seed"}),
    "ustar.tar.gz": gzip.compress(tar(tarfile.USTAR_FORMAT), mtime=0),
    "newc.cpio": cpio_newc(),
    "odc.cpio": cpio_odc(),
    "gnu.ar": ar(),
    "two-methods.zip": zip_file(),
    "copy.7z": seven_zip(),
    "stored.cab": cab(),
    "stored.lzh": lha(),
    "resource.warc": warc(),
    "listing.mtree": b"#mtree\n/set uid=0 gid=0\n./a.txt type=file mode=644 size=15 time=1600000000.0\n",
}

if __name__ == "__main__":
    for name, data in SEEDS.items():
        (Path(__file__).parent / "seeds" / name).write_bytes(data)
