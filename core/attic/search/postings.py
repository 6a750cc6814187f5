"""Postings in Whoosh's own term and posting files, moved a whole list at a time.

Whoosh's writer and matchers make several Python calls for each posting. Here a term's list is one
block of its codec, which takes a few of the codec's private names: hence the pinned version.
"""

from __future__ import annotations

import io
import pickle
import struct
import warnings
from array import array
from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import sub
from typing import Any, BinaryIO

with warnings.catch_warnings(action="ignore"):  # Python warns as it compiles Whoosh
    from whoosh.codec.whoosh3 import W3Codec, W3LeafMatcher, W3PostingsWriter, W3Segment, W3TermInfo
    from whoosh.fields import FieldType
    from whoosh.filedb.compound import CompoundStorage
    from whoosh.filedb.filestore import RamStorage
    from whoosh.filedb.structfile import StructFile
    from whoosh.formats import Frequency
    from whoosh.reading import TermNotFound

HEAD, BODY = FIELDS = ("head", "body")

_FORMAT = Frequency()
_MOST_INLINED = 16
_COMPOUND_HEADER = struct.Struct("!qi")


class _WholeListWriter(W3PostingsWriter):  # type: ignore[misc]
    def add_all(self, numbers: Sequence[int], counts: Sequence[int]) -> None:
        self._ids, self._weights, self._maxweight = numbers, counts, max(counts)

    def _mini_ids(self) -> tuple[int, ...]:
        return (self._ids[0], *map(sub, self._ids[1:], self._ids))

    def _mini_weights(self) -> tuple[int, ...]:
        return tuple(self._weights)


class _Codec(W3Codec):  # type: ignore[misc]
    def postings_writer(self, dbfile: Any, byteids: bool = False) -> _WholeListWriter:
        return _WholeListWriter(dbfile, blocklimit=0, compression=1)


def _inlined(numbers: list[int], counts: list[int]) -> bytes:
    """A term's entry with its postings inside. Most terms are rare, and Whoosh's own way fails."""
    figures = (True, sum(counts), len(numbers), 0, 0, max(counts), numbers[0], numbers[-1])
    summary: bytes = W3TermInfo._struct.pack(*figures)
    return summary + pickle.dumps((numbers, counts, ()), 2)


def prefix_fields(prefix: str) -> tuple[str, ...]:
    """One letter starts a word of nearly every body, so it is looked for in heads alone."""
    return FIELDS if len(prefix) > 1 else (HEAD,)


def whoosh_segment() -> Any:
    return W3Segment(W3Codec(), "notes", segid="0")


def pack(fields: Mapping[str, dict[str, array[int]]], extras: Mapping[str, bytes]) -> list[bytes]:
    """The pieces of a Whoosh compound file, with the postings and `extras` under their names.

    A term maps to a note's number, its count there, the next note's number, and so on. The
    terms are removed as they are written.
    """
    storage = RamStorage()
    writer = _Codec().field_writer(storage, whoosh_segment())
    for field, inverted in fields.items():
        writer.start_field(field, FieldType(_FORMAT, None))
        field_key = writer._fieldid.to_bytes(2)
        for term in sorted(inverted):
            postings = inverted.pop(term).tolist()
            numbers, counts = postings[::2], postings[1::2]
            if len(numbers) <= _MOST_INLINED:
                writer._tindex.add(field_key + term.encode(), _inlined(numbers, counts))
            else:
                writer.start_term(term.encode())
                writer._postwriter.add_all(numbers, counts)
                writer.finish_term()
        writer.finish_field()
    writer.close()
    return _compound({**storage.files, **extras})


def _compound(files: Mapping[str, bytes]) -> list[bytes]:
    """What `CompoundStorage.assemble` writes, without its two copies of everything."""
    places, offset = {}, _COMPOUND_HEADER.size
    for name, data in files.items():
        places[name] = {"offset": offset, "length": len(data)}
        offset += len(data)
    directory = pickle.dumps(places, 2) + pickle.dumps({}, 2)
    return [_COMPOUND_HEADER.pack(offset, len(directory)), *files.values(), directory]


class PackedFile:
    """Reads what `pack` wrote. Not for two threads at once; damage raises any kind of error."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.storage = CompoundStorage(StructFile(file), use_mmap=False)
        segment = whoosh_segment()
        self._terms = W3Codec().terms_reader(self.storage, segment)
        self._postings_name = segment.make_filename(W3Codec.POSTS_EXT)

    def read(self, name: str, start: int = 0, length: int | None = None) -> bytes:
        offset, whole = self.storage.range(name)
        wanted = whole if length is None else length
        self._file.seek(offset + start)
        data = self._file.read(wanted)
        if len(data) != wanted:
            raise EOFError(name)
        return data

    def postings(self, field: str, term: str) -> tuple[Sequence[int], Sequence[int]]:
        """The numbers of the notes that hold the term, and its count in each."""
        try:
            info = self._terms.term_info(field, term.encode())
        except TermNotFound:
            return (), ()
        if info.is_inlined():
            numbers, counts, _ = info.inlined_postings()
            return numbers, counts
        offset, (length,) = info.extent()  # Whoosh leaves the length in a tuple
        block = self.read(self._postings_name, offset, length)
        matcher = W3LeafMatcher(StructFile(io.BytesIO(block)), 0, len(block), _FORMAT)
        matcher._read_data()
        gaps, counts, _ = matcher._data
        return list(accumulate(gaps)), counts

    def note_count(self, field: str, term: str) -> int:
        try:
            return int(self._terms.term_info(field, term.encode()).doc_frequency())
        except TermNotFound:
            return 0
