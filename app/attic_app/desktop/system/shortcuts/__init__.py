"""The system-wide shortcut, with a back end for each platform."""
