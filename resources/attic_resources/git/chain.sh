# The hook that was here before.
if [ -x "$(dirname "$0")/@HOOK@" ]; then
    "$(dirname "$0")/@HOOK@" "$@" || exit
fi
