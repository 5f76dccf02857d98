# Runs the pull request's code, so it gets no secret and no right to write. review-comment.yml posts the result.
name: Review

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  diff:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      # HEAD is the pull request merged into its base, so HEAD^ is that base.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: pip install --quiet --constraint constraints.txt .
      - name: Say what changed
        id: diff
        run: |
          text="$RUNNER_TEMP/diff.md" errors="$RUNNER_TEMP/errors.txt" status=0
          for description in measurements/*/robot.yaml; do
            if ! git cat-file -e "HEAD^:$description" 2>/dev/null; then
              echo "$description is new, so there is nothing to compare."
            elif ! openarm-models diff HEAD^ --description "$description" 2>"$errors"; then
              status=2
              printf 'The models of %s could not be compared:\n\n' "$description"
              sed 's/^/    /' "$errors"
            fi
            echo
          done >"$text"
          tee -a "$GITHUB_STEP_SUMMARY" <"$text"
          exit "$status"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.diff.outcome != 'skipped' }}
        with:
          name: diff
          path: ${{ runner.temp }}/diff.md
          overwrite: true
          retention-days: 7
