from attic.text.markdown.render import pieces


def to_html(markdown, notes=None):
    return "".join(piece.html for piece in pieces(markdown, (notes or {}).get))
