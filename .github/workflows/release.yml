# Builds the firmware images and an archive for each system, and attaches them to a draft release of the tag.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  firmware:
    runs-on: ubuntu-24.04
    container: espressif/idf:v5.5.5
    strategy:
      matrix:
        board: [stopwatch, cardputer, sticks3]
    steps:
      - uses: actions/checkout@v4
      - name: Build the image
        shell: bash
        working-directory: firmware
        env:
          BOARD: ${{ matrix.board }}
        run: |
          # shellcheck source=/dev/null
          . "$IDF_PATH/export.sh"
          idf.py -B "../build/$BOARD" "-DBOARD=$BOARD" build merge-bin size
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.board }}
          # The wildcard keeps the board's folder in the artifact.
          path: build/*/merged-binary.bin
          if-no-files-found: error

  archive:
    needs: firmware
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v4
        with:
          pattern: image-*
          path: build
          merge-multiple: true
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y liblua5.4-dev pkgconf
      - if: runner.os == 'macOS'
        run: brew install lua pkgconf
      - if: runner.os != 'Windows'
        run: go tool mage package
      - if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          path-type: inherit
          pacboy: gcc:p lua:p pkgconf:p
      - if: runner.os == 'Windows'
        shell: msys2 {0}
        run: go tool mage package
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.os }}
          path: dist/*.tar.gz
          if-no-files-found: error

  publish:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes \
            ./*.tar.gz SHA256SUMS
