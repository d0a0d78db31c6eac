"""Whether a matches.csv is what the last checkpoint in run.json says that it is."""

from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

from ._program import hash_of

_BLOCK_BYTES = 1 << 20


def _blocks(file: BinaryIO, size: int) -> Iterator[bytes]:
    """The first `size` bytes, with LF line ends even if git has made them CRLF."""
    file.seek(0)
    while block := (file.read(_BLOCK_BYTES) + file.readline())[:size]:
        size -= len(block)
        yield block.replace(b"\r\n", b"\n") if b"\r" in block else block


def find_damage(file: BinaryIO, size: int, progress: Mapping[str, Any]) -> str | None:
    """What is wrong with the file's first `size` bytes, if anything is."""
    vouched: int = progress.get("bytes", 0)
    length = 0

    def vouched_blocks() -> Iterator[bytes]:
        nonlocal length
        for block in _blocks(file, size):
            yield block[: max(0, vouched - length)]
            length += len(block)

    digest = hash_of(vouched_blocks())
    # A run in progress is ahead of its checkpoint, and a copy of one may be behind it.
    if progress.get("finished") and length != vouched:
        what = "cut short" if length < vouched else "added to"
        return f"it has been {what} since spar wrote it: it has {length} bytes, not {vouched}"
    if 0 < vouched <= length and digest != progress.get("hash"):
        return "it has been changed since spar wrote it"
    return None
