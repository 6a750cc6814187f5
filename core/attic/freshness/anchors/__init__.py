"""From what a note cites to an anchor in its header, and from an anchor back to the code."""
