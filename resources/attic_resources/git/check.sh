# Only status 3 stops the commit: Attic may be missing, or another program may have its name.
attic_status=127
if [ -n "$attic" ]; then
    "$attic" git check </dev/null && attic_status=0 || attic_status=$?
fi
[ "$attic_status" -ne 3 ] || exit 1
if [ "$attic_status" -ne 0 ] && ! git diff --cached --quiet -- ':(top,glob)**/.attic/**'; then
    echo "attic: the staged notes were NOT checked. Install Attic and run: attic git setup" >&2
fi
