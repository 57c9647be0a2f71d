name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: windows, os: windows-2022 }
          - { target: macos, os: macos-15 }
          # A Linux build runs on no system older than the one that made it.
          - { target: linux, os: ubuntu-24.04, container: "python:3.12-bookworm" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - if: matrix.target != 'linux'
        uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: matrix.target == 'windows'
        run: choco install nsis --yes --no-progress
      # To sign, install the certificate in a step here and set these variables: see docs/building.md.
      - name: Build, self-check and sign
        run: python start.py build ${{ matrix.target }}
        env:
          CUTLINE_SIGN: ${{ secrets.CUTLINE_SIGN }}
          CUTLINE_APPLE_IDENTITY: ${{ vars.CUTLINE_APPLE_IDENTITY }}
          CUTLINE_NOTARY_PROFILE: ${{ vars.CUTLINE_NOTARY_PROFILE }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          if-no-files-found: error
          compression-level: 0
          path: |
            dist/*.exe
            dist/*.zip
            dist/*.deb
            dist/*.tar.xz
            dist/*.dmg

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS.txt
          gh release create "$GITHUB_REF_NAME" ./* --draft --title "Cutline ${GITHUB_REF_NAME#v}" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
