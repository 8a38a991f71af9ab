«define "directory"»«with .WorkingDirectory»
        working-directory: «printf "%q" .»«end»«end -»
# Fails when a published figure has gone stale, keeps the built book, and shows
# a pull request's errata in the run's summary.
#
# Rulebook has no public address, so this needs to be told where to get it. Set
# RULEBOOK_GIT_URL to a git URL of your copy of its source: as a repository
# variable if anyone may read that copy, or as a secret if the URL holds a token.
# A pull request from a fork gets no secrets, and is then checked once it is merged.
name: Rulebook
on: [push, pull_request]
permissions:
  contents: read
jobs:
  rulebook:
    runs-on: ubuntu-latest
    env:
      UNREACHABLE: ${{ !secrets.RULEBOOK_GIT_URL && !vars.RULEBOOK_GIT_URL && (github.event.pull_request.head.repo.fork || github.event.repository.fork || github.actor == 'dependabot[bot]') }}
    steps:
      - if: env.UNREACHABLE == 'true'
        run: echo "::warning::The book was not checked, as this run cannot see RULEBOOK_GIT_URL."
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # A pull request's first parent is what it would change.
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Get Rulebook
        if: env.UNREACHABLE != 'true'
        env:
          RULEBOOK_GIT_URL: ${{ secrets.RULEBOOK_GIT_URL || vars.RULEBOOK_GIT_URL }}
        run: |
          git clone --depth 1 "${RULEBOOK_GIT_URL:?set this variable or secret to a git URL of the Rulebook source}" "$RUNNER_TEMP/rulebook"
«- if .Source»
          go mod edit -replace "rulebook=$RUNNER_TEMP/rulebook"
«- else»
          go install -C "$RUNNER_TEMP/rulebook" ./cmd/rulebook
«- end»
      - name: Errata
        if: env.UNREACHABLE != 'true' && github.event_name == 'pull_request'
        continue-on-error: true # A new book has no earlier edition.
«- template "directory" .»
        run: «.Command» errata HEAD^1 --players >> "$GITHUB_STEP_SUMMARY"
      - if: env.UNREACHABLE != 'true'
«- template "directory" .»
        run: «.Command» check
      - if: env.UNREACHABLE != 'true'
«- template "directory" .»
        run: «.Command» build
      - if: env.UNREACHABLE != 'true'
        uses: actions/upload-artifact@v7
        with:
          name: book
          path: «with .WorkingDirectory»«printf "%s/out" . | printf "%q"»«else»out«end» # Never out-private, which has the secrets: anyone who can read the run can download this.
