if [ -n "$attic" ]; then
    "$attic" git refresh </dev/null >/dev/null 2>&1 || true
fi
