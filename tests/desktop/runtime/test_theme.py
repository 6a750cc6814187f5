import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from attic_app.desktop.runtime.theme import icons
from attic_app.desktop.runtime.theme.tokens import DARK, LIGHT
from attic_app.desktop.widgets.basics import icon_button

TONES = ("good", "warning", "danger", "accent", "neutral")


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        parts = [byte / 255 for byte in bytes.fromhex(colour[1:])]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("tokens", [LIGHT, DARK], ids=lambda tokens: tokens.name)
def test_all_text_can_be_read_on_every_surface(tokens):
    surfaces = [tokens.surface, tokens.sidebar, tokens.raised, tokens.inset, tokens.selection]
    surfaces += map(tokens.tint, TONES)
    texts = {tokens.text, *map(tokens.tone, TONES), *tokens.syntax.values()}
    pairs = [(text, surface) for text in texts for surface in surfaces]
    pairs += [(tokens.on_accent, tokens.accent), (tokens.text, tokens.highlight)]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


def test_the_system_is_followed_only_when_asked(services):
    theme, system = services.theme, QApplication.styleHints().colorSchemeChanged
    system.emit(Qt.ColorScheme.Dark)
    assert theme.tokens is DARK
    theme.choose("light")
    system.emit(Qt.ColorScheme.Dark)
    assert theme.tokens is LIGHT


def test_icons_are_recoloured_with_the_theme(services, qtbot):
    button = icon_button(services.theme, "more", "More")
    qtbot.addWidget(button)
    services.theme.choose("dark")
    drawn = button.icon().pixmap(16).toImage().pixelColor(8, 8)
    assert drawn.lightness() == pytest.approx(QColor(DARK.muted).lightness(), abs=3)


def test_every_icon_is_drawn_at_the_screens_own_resolution(qapp):
    for file in (icons.RESOURCES / "icons").glob("*.svg"):
        image = icons.pixmap(file.stem, "#000000", 16, 2.0).toImage()
        assert image.width() == 32
        assert any(image.pixelColor(x, y).alpha() for x in range(32) for y in range(32)), file.name
