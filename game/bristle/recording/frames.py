"""The outer layer of a recording: a signature, then frames, each sealed together with all before it."""

import struct
import zlib
from collections.abc import Iterator
from hashlib import blake2b
from typing import BinaryIO

from bristle.recording.versions import FORMAT

MAGIC = b"\x89Bristle"
SIGNATURE = MAGIC + struct.pack("<H", FORMAT)
MOST_FRAME_BYTES = 128_000_000
_LENGTH = struct.Struct("<I")
_HEAD_BYTES, _SEAL_BYTES = 8, 8


class Damage(Exception):
    """What is there is not what was written. A file that merely stops short is not damaged."""


def _head(length: int) -> bytes:
    """With its own CRC, so that a damaged length is not mistaken for a cut."""
    packed = _LENGTH.pack(length)
    return packed + _LENGTH.pack(zlib.crc32(packed))


def _seal(previous: bytes, payload: bytes) -> bytes:
    return blake2b(previous + payload, digest_size=_SEAL_BYTES).digest()


class Framer:
    def __init__(self) -> None:
        self._seal = SIGNATURE

    def frame(self, payload: bytes) -> bytes:
        self._seal = _seal(self._seal, payload)
        return _head(len(payload)) + payload + self._seal


def read_frames(file: BinaryIO, signature: bytes) -> Iterator[bytes]:
    """The payloads of the whole frames that follow the signature."""
    seal = signature
    while len(head := file.read(_HEAD_BYTES)) == _HEAD_BYTES:
        (length,) = _LENGTH.unpack_from(head)
        if head != _head(length):
            raise Damage("a frame's length does not match its CRC")
        if length > MOST_FRAME_BYTES:
            raise Damage(f"a frame is over the limit of {MOST_FRAME_BYTES // 1_000_000} MB")
        payload, written = file.read(length), file.read(_SEAL_BYTES)
        if len(written) < _SEAL_BYTES:
            return
        seal = _seal(seal, payload)
        if seal != written:
            raise Damage("its contents do not match their checksum")
        yield payload


def count_frames(file: BinaryIO) -> int:
    """Quickly, by their lengths alone."""
    data, unpack = file.read(), _LENGTH.unpack_from
    count, at, last = 0, len(SIGNATURE), len(data) - _HEAD_BYTES
    while at <= last:
        at += _HEAD_BYTES + unpack(data, at)[0] + _SEAL_BYTES
        count += 1
    return count - (at > len(data))


def deflate(data: bytes) -> bytes:
    return zlib.compress(data, wbits=-zlib.MAX_WBITS)


def inflate(payload: bytes, most: int) -> bytes:
    stream = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        data = stream.decompress(payload, most + 1)
    except zlib.error:
        raise Damage("a frame does not decompress") from None
    if len(data) > most:
        raise Damage("it decompresses to more than the limit")
    if not stream.eof or stream.unused_data:
        raise Damage("a frame does not decompress")
    return data
