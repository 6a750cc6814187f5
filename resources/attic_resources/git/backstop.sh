# Checks the staged notes if a hook manager has replaced the pre-commit hook that did.
if ! grep -qs "attic git setup" "$(dirname "$0")/pre-commit" "$(dirname "$0")/pre-commit.legacy"; then
@CHECK@fi
