"""The current look: which tokens apply, the fonts, and handing both to Qt."""

from __future__ import annotations

import sys
from dataclasses import asdict
from string import Template
from typing import Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication

from attic_app.desktop.runtime.theme import icons
from attic_app.desktop.runtime.theme.tokens import DARK, LIGHT, Tokens, mix

Size = Literal["small", "body", "large", "title"]
HEADER_HEIGHT = 48
"""Of the strip at the top of every pane."""

_SCALE: dict[Size, float] = {"small": 0.9, "body": 1.0, "large": 1.125, "title": 1.7}
_SMALLEST_DEFAULT = 10
_MONOSPACED = ("JetBrains Mono", "SF Mono", "Menlo", "Cascadia Mono", "Consolas")
_TONES = ("good", "warning", "danger", "accent", "neutral")


class Theme(QObject):
    """Widgets styled by the style sheet follow by themselves; painters listen to `changed`."""

    changed = Signal()

    def __init__(self, choice: str = "system", font_size: int = 0) -> None:
        super().__init__()
        system = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        self._system_size = max(system.pointSizeF(), _SMALLEST_DEFAULT)
        # macOS and Windows have a good face of their own; on Linux it is a matter of luck.
        self.family = _installed(("Inter",) if sys.platform == "linux" else (), system.family())
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.mono_family = _installed((*_MONOSPACED, "DejaVu Sans Mono"), fixed)
        self.tokens: Tokens = LIGHT
        self.base_size = 0.0
        self._choice = choice
        self.choose(choice, font_size)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def choose(self, choice: str, font_size: int = 0) -> None:
        """`choice` is system, light or dark; a `font_size` of 0 is the system's."""
        self._choice = choice
        scheme = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}.get(choice)
        hints = QApplication.styleHints()
        # Lets the title bar and the native dialogs match.
        hints.setColorScheme(scheme or Qt.ColorScheme.Unknown)
        size = min(max(font_size, 7), 24) if font_size else self._system_size
        self._use(scheme or hints.colorScheme(), size)

    def points(self, size: Size = "body") -> float:
        return round(self.base_size * _SCALE[size] * 4) / 4

    def font(self, size: Size = "body", *, bold: bool = False, mono: bool = False) -> QFont:
        font = QFont(self.mono_family if mono else self.family)
        font.setPointSizeF(self.points(size))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    def icon(self, name: str, token: str = "muted") -> QIcon:
        """In the current colours. To follow later changes of theme, use `set_icon`."""
        ratios = {screen.devicePixelRatio() for screen in QApplication.screens()}
        faded = mix(self.tokens.surface, self.tokens.muted, 0.45)
        return icons.icon(name, getattr(self.tokens, token), faded, ratios)

    def set_icon(self, target: QAbstractButton | QAction, name: str, token: str = "muted") -> None:
        """Give a button or action an icon that follows the theme. Call again to change it."""
        own = [child for child in target.children() if isinstance(child, _IconKeeper)]
        keeper = own[0] if own else _IconKeeper(self, target)
        keeper.name, keeper.token = name, token
        keeper.refresh()

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        if self._choice not in ("light", "dark") and self.base_size:
            self._use(scheme, self.base_size)

    def _use(self, scheme: Qt.ColorScheme, size: float) -> None:
        tokens = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
        if (tokens, size) == (self.tokens, self.base_size):
            return
        self.tokens, self.base_size = tokens, size
        application = qt_application()
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setFont(self.font())
        application.setPalette(_palette(tokens))
        if (sheet := self._style_sheet()) != application.styleSheet():
            application.setStyleSheet(sheet)
        self.changed.emit()

    def _style_sheet(self) -> str:
        tokens = self.tokens
        values = asdict(tokens) | {size: f"{self.points(size)}pt" for size in _SCALE}
        for tone in _TONES:
            values |= {f"{tone}_tint": tokens.tint(tone), f"{tone}_edge": tokens.edge(tone)}
        values |= {
            "styles": (icons.RESOURCES / "styles").as_posix(),
            "mono": self.mono_family,
            "strong_border": mix(tokens.border, tokens.text, 0.1),
            "hover": mix(tokens.inset, tokens.text, 0.04),
            "pressed": mix(tokens.inset, tokens.text, 0.09),
            "faded": tokens.faded,
            "handle": mix(tokens.surface, tokens.muted, 0.25),
            "accent_hover": mix(tokens.accent, tokens.text, 0.15),
            "text_selection": tokens.text_selection,
        }
        sheet = (icons.RESOURCES / "styles" / "window.qss").read_text(encoding="utf-8")
        return Template(sheet).substitute(values)


class _IconKeeper(QObject):
    """A child of its target, so that the connection ends when the target does."""

    def __init__(self, theme: Theme, target: QAbstractButton | QAction) -> None:
        super().__init__(target)
        self._theme = theme
        self.name = self.token = ""
        theme.changed.connect(self.refresh)

    def refresh(self) -> None:
        target = self.parent()
        if isinstance(target, QAbstractButton | QAction):
            target.setIcon(self._theme.icon(self.name, self.token))


def qt_application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


def _installed(wanted: tuple[str, ...], fallback: str) -> str:
    return next((family for family in wanted if QFontDatabase.hasFamily(family)), fallback)


def _palette(tokens: Tokens) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(tokens.raised), QColor(tokens.surface))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    colours = {
        **dict.fromkeys(texts, tokens.text),
        **dict.fromkeys((role.Window, role.Base), tokens.surface),
        **dict.fromkeys((role.Link, role.LinkVisited, role.Accent), tokens.accent),
        role.AlternateBase: tokens.inset,
        role.ToolTipBase: tokens.raised,
        role.PlaceholderText: tokens.muted,
        role.Highlight: tokens.text_selection,
        role.Mid: tokens.border,
    }
    for name, colour in colours.items():
        palette.setColor(name, QColor(colour))
    for name in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, name, QColor(tokens.faded))
    return palette
