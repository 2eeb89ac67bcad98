---
name: Test

"on":
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # The compiler's messages and the API listing are those of this release.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - run: scripts/test

  all-combinations:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - run: scripts/test --all

  oldest-rust:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      # The `rust-version` of Cargo.toml.
      RUSTUP_TOOLCHAIN: "1.89"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: >-
          cargo test --workspace --locked
          --features opencl,cuda,num-complex,glam,half,image,ndarray
