# Fails when a published figure has gone stale, and keeps the built book.
#
# Rulebook has no public address, so this needs to be told where to get it. Set
# the repository secret RULEBOOK_GIT_URL to a git URL of your copy of its source.
name: Rulebook
on: [push, pull_request]
permissions:
  contents: read
jobs:
  rulebook:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - name: Get Rulebook
        env:
          RULEBOOK_GIT_URL: ${{ secrets.RULEBOOK_GIT_URL }}
        run: |
          git clone --depth 1 "${RULEBOOK_GIT_URL:?set this secret to a git URL of the Rulebook source}" "$RUNNER_TEMP/rulebook"
          go mod edit -replace "rulebook=$RUNNER_TEMP/rulebook"
      - run: go run . check
      - run: go run . build
      - uses: actions/upload-artifact@v4
        with:
          name: book
          path: out
