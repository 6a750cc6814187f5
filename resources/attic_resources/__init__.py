"""Files that ship with the program: icons, styles and templates."""
