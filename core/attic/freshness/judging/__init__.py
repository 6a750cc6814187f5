"""From anchors to evidence, and from evidence to a verdict."""
