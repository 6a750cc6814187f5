"""The pictures of a note: files, which are decoded here, and drawings, which a worker makes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from PySide6.QtCore import QBuffer, QByteArray, QObject, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QImage, QImageReader
from shiboken6 import isValid

from attic import Attic
from attic_app.desktop.note.reader.drawing import Drawn, Request, Style, draw_each
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.worker import Worker, WorkerStopped

TIME_LIMIT = 5.0
"""Seconds for one drawing."""
_MOST_STOPS = 3
"""After so many have run out of time, a note gets no more drawings."""
_MOST_DRAWINGS = 2000
_KEPT_BYTES = 16_000_000
_LARGEST_IMAGE = QSize(1400, 2800)
_MOST_PIXELS = 30_000_000
"""In one file, and kept for one note with all its pictures together."""
_FORMATS = (b"png", b"jpeg", b"gif", b"webp", b"bmp")


class Figure(NamedTuple):
    image: QImage
    width: float
    """On a page that has room for it."""
    depth: float = 0
    """How far it reaches below the baseline."""


class Pictures:
    """Of one text in one style. The thread that renders the text asks for them."""

    def __init__(
        self, attic: Attic | None, folder: str, style: Style, drawn: dict[Request, Drawn]
    ) -> None:
        """A path is first tried from `folder`, if there is one. That starts at the project."""
        self._attic, self.folder, self.style = attic, folder, style
        self.asked: dict[Request, None] = {}
        self.stops = 0
        self._drawn = drawn
        self._files: dict[tuple[str, bool, int], Figure | Request | None] = {}
        self._decoded: dict[Request, Figure | None] = {}
        self._pixels = 0

    def file(self, source: str, by_name: bool, width: int) -> Figure | Request | None:
        """A request while it has yet to be drawn, and None if it cannot be shown."""
        if (key := (source, by_name, width)) not in self._files:
            data = self._read(source, by_name)
            if data and source.lower().partition("#")[0].endswith(".svg"):
                self._files[key] = Request("svg", data, self.style, width)
            else:
                self._files[key] = self._decode(data, width) if data else None
        found = self._files[key]
        return self.drawing(found) if isinstance(found, Request) else found

    def drawing(self, request: Request) -> Figure | Request | None:
        if request in self._decoded:
            return self._decoded[request]
        if (drawn := self._drawn.get(request)) is None:
            if self.stops >= _MOST_STOPS or len(self.asked) >= _MOST_DRAWINGS:
                return None
            self.asked[request] = None
            return request
        image = QImage.fromData(drawn.png) if self._pixels < _MOST_PIXELS else QImage()
        self._pixels += image.width() * image.height()
        figure = None if image.isNull() else Figure(image, drawn.width, drawn.depth)
        return self._decoded.setdefault(request, figure)

    def give_up(self, request: Request) -> None:
        """Only for this reading: the machine may merely have been busy."""
        self.stops += 1
        self._decoded[request] = None
        del self.asked[request]

    def _read(self, source: str, by_name: bool) -> bytes | None:
        if not self._attic:
            return None
        is_relative = self.folder and not (by_name or source.startswith("/"))
        beside = self._attic.image(f"{quote(self.folder)}/{source}") if is_relative else None
        return beside or self._attic.image(source, by_name=by_name)

    def _decode(self, data: bytes, width: int) -> Figure | None:
        buffer = QBuffer()
        buffer.setData(QByteArray(data))
        reader = QImageReader(buffer)
        reader.setAutoTransform(True)
        # Qt goes by content, and would take an SVG that is named .png.
        if reader.format().data() not in _FORMATS or (size := reader.size()).isEmpty():
            return None
        if max(self._pixels, size.width() * size.height()) > _MOST_PIXELS:
            return None
        if size.boundedTo(_LARGEST_IMAGE) != size:
            reader.setScaledSize(size.scaled(_LARGEST_IMAGE, Qt.AspectRatioMode.KeepAspectRatio))
        if (image := reader.read()).isNull():
            return None
        self._pixels += image.width() * image.height()
        return Figure(image, width or image.width())


def has_fonts_for(text: str) -> bool:
    """A drawing would leave a blank where a letter has no font."""
    letters = {letter for letter in text if letter.isalpha() and not letter.isascii()}
    return all(map(QFontMetrics(QFont()).inFontUcs4, map(ord, letters)))


class Drawings(QObject):
    """What has been drawn for one view, and the worker that draws more."""

    arrived = Signal()

    def __init__(self, services: Services, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self._drawn: dict[Request, Drawn] = {}
        self._worker = Worker()  # not the shared one, which may be indexing
        self._busy = False
        self.pictures: Pictures | None = None
        services.closing.connect(self._close)

    def start(self, attic: Attic | None, folder: str, style: Style) -> Pictures:
        """For a new text."""
        room = _KEPT_BYTES
        for request, drawn in reversed(list(self._drawn.items())):
            if (room := room - len(drawn.png) - len(request.source)) < 0:
                del self._drawn[request]
        self.pictures = Pictures(attic, folder, style, self._drawn)
        return self.pictures

    def draw(self) -> None:
        """Whatever the text has asked for. It comes in batches, so that the first come soon."""
        if self._busy or not (pictures := self.pictures) or pictures.stops >= _MOST_STOPS:
            return
        if missing := [request for request in list(pictures.asked) if request not in self._drawn]:
            self._busy = True
            seconds = 0.5 if len(missing) == len(pictures.asked) else 3.0
            done = partial(self._done, pictures, missing)
            self._services.background.read(partial(self._batch, missing, seconds), done)

    def _batch(self, requests: Sequence[Request], seconds: float) -> list[Drawn | None]:
        drawn: list[Drawn | None] = []
        try:
            self._worker.call(draw_each, (requests, seconds), drawn.append, TIME_LIMIT)
        except WorkerStopped:
            drawn.append(None)
        return drawn

    def _done(
        self, pictures: Pictures, requests: Sequence[Request], answers: list[Drawn | None]
    ) -> None:
        if not isValid(self):
            return
        self._busy = False
        for request, drawn in zip(requests, answers, strict=False):
            if drawn is None:
                pictures.give_up(request)
            else:
                self._drawn[request] = drawn
        now = self.pictures
        if now and (now is pictures or not {*now.asked}.isdisjoint(requests)):
            self.arrived.emit()
        self.draw()

    def _close(self) -> None:
        self._worker.close()
