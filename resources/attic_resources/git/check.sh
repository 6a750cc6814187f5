# Only status 3 stops the commit: `attic` may be missing, or another program of that name.
if command -v attic >/dev/null 2>&1; then
    attic git check </dev/null || [ $? -ne 3 ] || exit 1
fi
