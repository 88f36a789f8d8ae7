# Builds every prebuilt binary, and publishes them with the packages and their checksums.
name: Release

on:
  push:
    # Without a "v": PIE looks for archives that spell the version as the tag does.
    tags: ["[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  glibc-and-macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
        php: ["8.2", "8.3", "8.4", "8.5"]
        threads: [nts, ts]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: ${{ matrix.php }}
          coverage: none
        env:
          phpts: ${{ matrix.threads }}
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y libclang-20-dev
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild==0.24.1 ziglang==0.15.2
          echo "$RUNNER_TEMP/zig/bin" >>"$GITHUB_PATH"
      - run: unzip "$(bin/package-binary dist)" -d trial
      - run: php -n -d "extension=$PWD/trial/queen_monitor.so" --ri queen_monitor
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}-${{ matrix.php }}-${{ matrix.threads }}
          path: dist/*.zip

  musl:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        php: ["8.2", "8.3", "8.4", "8.5"]
        variant: [cli, zts]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      # Not a container job: actions do not run in Alpine on arm64.
      - run: |
          docker run --rm -i -v "$PWD:/source" -w /source -e RUSTUP_TOOLCHAIN "$IMAGE" sh -eu <<'SCRIPT'
          apk add --no-cache bash build-base clang-dev rustup zip
          rustup-init -y --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
          export PATH="$HOME/.cargo/bin:$PATH"
          unzip "$(bin/package-binary dist </dev/null)" -d trial
          php -n -d extension=/source/trial/queen_monitor.so --ri queen_monitor
          SCRIPT
        env:
          IMAGE: php:${{ matrix.php }}-${{ matrix.variant }}-alpine
      - uses: actions/upload-artifact@v4
        with:
          name: musl-${{ matrix.runner }}-${{ matrix.php }}-${{ matrix.variant }}
          path: dist/*.zip

  publish:
    needs: [glibc-and-macos, musl]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: "8.4"
          tools: composer, pecl
          coverage: none
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: bin/package --without-binaries
      - name: Check that the tag is the version
        run: test -f "dist/queen_monitor-$GITHUB_REF_NAME.tgz"
      - run: gh release create "$GITHUB_REF_NAME" dist/* --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
