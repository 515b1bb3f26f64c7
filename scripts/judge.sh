#!/usr/bin/env bash
# Builds the judge and calls `judge run`, which builds the solvers that it needs. Try --help.
# Paths and commands in the arguments are relative to the caller's folder.
set -euo pipefail

script=$(realpath "${BASH_SOURCE[0]}")
checkout=$(dirname "$(dirname "$script")")

# Cargo is run from the checkout, so a relative target folder has to be pinned down first.
if [[ ${CARGO_TARGET_DIR:-/} != /* ]]; then
    export CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
fi

if ! command -v cargo >/dev/null; then
    echo "judge.sh: cargo is not on PATH: install Rust first" >&2
    exit 2
fi

# Cargo's progress is for a terminal only.
quiet=--quiet
[[ -t 2 ]] && quiet=

judge=$(
    cd "$checkout" &&
        cargo build $quiet --profile quick --package judge --message-format=json-render-diagnostics |
        sed -n 's/.*"executable":"\(.*\)","fresh".*/\1/p' | sed 's/\\\(.\)/\1/g'
) || exit 2

if [[ ! -x $judge ]]; then
    echo "judge.sh: Cargo built no judge" >&2
    exit 2
fi
# perf.sh comes this way too.
exec "$judge" "${JUDGE_SUBCOMMAND:-run}" --checkout "$checkout" "$@"
