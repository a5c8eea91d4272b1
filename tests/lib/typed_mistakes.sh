#!/bin/sh
# A value of the wrong type must be a compile error, with no warning switched on.
set -eu
root=$(dirname "$0")/../..

compiles() {
    # shellcheck disable=SC2086 # CC may hold several words.
    ${CC:-cc} -std=c11 -fsyntax-only -I"$root/include" -DMISTAKE="$1" \
        "$root/tests/lib/typed_mistakes.c"
}

compiles 0
for mistake in 1 2 3 4; do
    if compiles "$mistake" 2>/dev/null; then
        echo "mistake $mistake compiled"
        exit 1
    fi
done
