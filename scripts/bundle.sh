#!/usr/bin/env bash
# Writes each solver as one source file, target/submissions/NAME.rs. See --help.
set -euo pipefail

manifest=$(dirname "${BASH_SOURCE[0]}")/../Cargo.toml
exec cargo run --quiet --profile quick --manifest-path "$manifest" --package bundle -- \
    --manifest-path "$manifest" "$@"
