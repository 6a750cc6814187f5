"""The colours of each theme. Every text colour has a contrast of 4.5:1 on every surface."""

from __future__ import annotations

from dataclasses import dataclass

# The text colours of the light theme are dark enough to turn muddy when thinned.
_LIVELY = {"good": "#3aa76d", "warning": "#e9a23b", "danger": "#e5565b"}


@dataclass(frozen=True, kw_only=True)
class Tokens:
    """Each colour is `#rrggbb`, so it serves CSS and QColor alike."""

    name: str
    surface: str
    """Behind the list and the note."""
    sidebar: str
    raised: str
    """Menus, popups and cards."""
    inset: str
    """Code, chips, and a row under the pointer."""
    selection: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    good: str
    warning: str
    danger: str
    highlight: str
    """Behind a search match."""

    @property
    def dark(self) -> bool:
        return self.name == "dark"

    @property
    def text_selection(self) -> str:
        return mix(self.surface, self.accent, 0.3)

    @property
    def faded(self) -> str:
        """For the words of what is disabled."""
        return mix(self.surface, self.muted, 0.6)

    def tone(self, tone: str) -> str:
        """The text colour for a verdict's tone; `neutral` is muted."""
        tones = {"good": self.good, "warning": self.warning, "danger": self.danger}
        return tones.get(tone, self.accent if tone == "accent" else self.muted)

    def tint(self, tone: str) -> str:
        """A faint background in that tone, for cards and diff lines."""
        return mix(self.surface, self._lively(tone), 0.12 if self.dark else 0.1)

    def edge(self, tone: str) -> str:
        """The border that goes with `tint`."""
        return mix(self.surface, self._lively(tone), 0.35)

    def fill(self, tone: str) -> str:
        """A livelier colour for the marks of a chart, which carry no text."""
        if tone == "accent":
            return mix(self.surface, self.accent, 0.8)
        return _LIVELY.get(tone) or mix(self.surface, self.muted, 0.4)

    def _lively(self, tone: str) -> str:
        return _LIVELY.get(tone) or self.tone(tone)

    @property
    def syntax(self) -> dict[str, str]:
        """Colours for code, by the name of a Pygments token type."""
        return {
            "Comment": self.muted,
            "Keyword": self.accent,
            "Operator.Word": self.accent,
            "Name.Tag": self.accent,
            "Name.Builtin": self.accent,
            "Name.Function": self.danger,
            "Name.Class": self.danger,
            "Name.Decorator": self.warning,
            "Name.Attribute": self.warning,
            "Literal.Number": self.warning,
            "Literal.String": self.good,
            "Generic.Inserted": self.good,
            "Generic.Deleted": self.danger,
            "Generic.Subheading": self.muted,
        }


LIGHT = Tokens(
    name="light",
    surface="#ffffff",
    sidebar="#f6f6f8",
    raised="#ffffff",
    inset="#f4f4f6",
    selection="#ecebfb",
    border="#e4e4e9",
    text="#1d1d24",
    muted="#63636f",
    accent="#5550d6",
    on_accent="#ffffff",
    good="#1a7444",
    warning="#935700",
    danger="#bf2c37",
    highlight="#ffeba8",
)

DARK = Tokens(
    name="dark",
    surface="#19191e",
    sidebar="#131317",
    raised="#222229",
    inset="#23232a",
    selection="#2a2942",
    border="#2e2e37",
    text="#e8e8ee",
    muted="#9d9daa",
    accent="#a09cff",
    on_accent="#14141f",
    good="#62c891",
    warning="#e8b160",
    danger="#f58a8f",
    highlight="#574717",
)


def mix(base: str, other: str, share: float) -> str:
    """`base` with that share of `other` in it."""
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
