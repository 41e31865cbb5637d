name: CI
on: [push, pull_request]
jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, as root, so that the tests can install their software renderers and browsers.
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # For Firefox 68, which comes from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The checkout belongs to another user, and one test installs the package from it.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
