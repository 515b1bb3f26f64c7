name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        job: [main, slow]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # scripts/perf.sh builds an earlier commit

      - name: Install the tools
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt \
            --target aarch64-unknown-linux-gnu
          sudo apt-get update
          sudo apt-get install --yes valgrind shellcheck

      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/puzzle-solvers
            ~/.cargo/registry
          key: ${{ runner.os }}-${{ hashFiles('Cargo.lock', '.ci/old-rustc') }}

      - name: Run the checks
        run: .ci/run ${{ matrix.job }}
        env:
          CHANGE_START: ${{ github.event.pull_request.base.sha || github.event.before }}

      - name: Put the comparison in the job summary
        if: ${{ !cancelled() && matrix.job == 'main' }}
        run: |
          if [ -f target/reports/perf.md ]; then
            cat target/reports/perf*.md
          else
            echo "The run ended before it compared the solvers."
          fi >>"$GITHUB_STEP_SUMMARY"

      - name: Keep the bundles
        if: ${{ !cancelled() && matrix.job == 'slow' }}
        uses: actions/upload-artifact@v7
        with:
          name: submissions
          path: target/submissions

      - name: Keep the JUnit reports and the comparison
        if: ${{ !cancelled() && matrix.job == 'main' }}
        uses: actions/upload-artifact@v7
        with:
          name: reports
          path: target/reports
