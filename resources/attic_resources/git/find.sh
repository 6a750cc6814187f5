# Git may have a launcher's short PATH, so `attic git setup` records where the program is.
attic=$(git config --get attic.program) || :;
[ -x "$attic" ] || attic=$(PATH="$PATH:$HOME/.local/bin"; command -v attic) || attic=;
