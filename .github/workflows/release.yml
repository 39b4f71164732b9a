name: Publish a release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  KDSCOPE_URL: ${{ vars.KDSCOPE_URL }}

jobs:
  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.96.0 --profile minimal --target wasm32-unknown-unknown && rustup default 1.96.0
      - run: make dist
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: |
            kdscope-site.tar.gz
            kdscope.html
          if-no-files-found: error

  cli:
    strategy:
      matrix:
        include:
          # musl, so that it runs on the old distributions of clusters too.
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: kdscope${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.96.0 --profile minimal --target "$TARGET" && rustup default 1.96.0
      # The allocator is written in C.
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq musl-tools
      - run: cargo build --locked --release -p kdscope --target "$TARGET"
      - run: tar -czf "kdscope-$TARGET.tar.gz" LICENSE-APACHE LICENSE-MIT -C "target/$TARGET/release" "$PROGRAM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: kdscope-${{ matrix.target }}.tar.gz
          if-no-files-found: error

  wheel:
    needs: site
    strategy:
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: site
      - run: mkdir python/kdscope/page && tar -xzf kdscope-site.tar.gz -C python/kdscope/page
      - uses: PyO3/maturin-action@v1
        with:
          maturin-version: v1.17.3
          rust-toolchain: 1.96.0
          args: --release --out target/wheels
          # glibc 2.17, so that it installs on the old distributions of clusters too.
          manylinux: "2014"
          docker-options: -e KDSCOPE_URL
      - run: python -m pip install --no-index target/wheels/*.whl && kdscope check core/tests/fixtures/builds/gemm.co
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: target/wheels/*.whl
          if-no-files-found: error

  publish:
    needs: [site, cli, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" files/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
