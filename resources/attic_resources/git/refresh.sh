if command -v attic >/dev/null 2>&1; then
    attic git refresh </dev/null >/dev/null 2>&1 || true
fi
