name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  VERSION: ${{ github.ref_name }}
jobs:
  # tree-sitter needs cgo, so each platform builds its own.
  archive:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        # The newest patch, for its fixes to net/http and crypto; go.mod names only the oldest that builds.
        with: {go-version: 1.26.x, check-latest: true}
      - run: make dist VERSION="$VERSION" IMAGE="ghcr.io/$(tr '[:upper:]' '[:lower:]' <<<"$GITHUB_REPOSITORY"):$VERSION"
      - uses: actions/upload-artifact@v4
        with: {name: "${{ matrix.runner }}", path: dist/assay*}
  publish:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - name: Push the image
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker build --push --tag "ghcr.io/${GITHUB_REPOSITORY,,}:$VERSION" .
      - uses: actions/download-artifact@v4
        with: {path: artifacts}
      - name: Create the release
        run: |
          mkdir dist
          find artifacts -type f -exec cp {} dist \;
          hack/krew.sh "$VERSION" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" >dist/krew.yaml
          (cd dist && sha256sum assay* >checksums.txt)
          gh release create "$VERSION" dist/* --notes-file CHANGELOG.md
