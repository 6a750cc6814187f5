"""A picture or diagram at its own size, for one that the column has made too small to read."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QScrollArea, QWidget

from attic_app.desktop.note.reader.pictures import Figure
from attic_app.desktop.widgets.layouts import column


class PictureWindow(QDialog):
    def __init__(self, figure: Figure, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Picture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        pixmap = QPixmap.fromImage(figure.image)
        pixmap.setDevicePixelRatio(
            min(figure.image.width() / figure.width, self.devicePixelRatioF())
        )
        picture = QLabel()
        picture.setPixmap(pixmap)
        picture.setMargin(16)
        area = QScrollArea()
        area.setAlignment(Qt.AlignmentFlag.AlignCenter)
        area.setWidget(picture)
        self.setLayout(column(area))
        self.resize((picture.sizeHint() + QSize(20, 20)).boundedTo(self.screen().size() * 0.9))
