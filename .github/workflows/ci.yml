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
      - run: .ci/run
