from attic.text.markdown.render import pieces


def to_html(markdown):
    return "".join(piece.html for piece in pieces(markdown))
