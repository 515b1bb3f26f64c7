#!/usr/bin/env bash
# Compares the solvers in the working tree with those of a git revision. Try --help.
set -euo pipefail

scripts=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

# A build would rewrite an outdated Cargo.lock, and a comparison must change nothing.
(cd "$scripts" && cargo tree --quiet --locked --package judge --depth 0 >/dev/null) || exit 2

JUDGE_SUBCOMMAND=perf exec "$scripts/judge.sh" "$@"
