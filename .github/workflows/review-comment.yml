# May write, so it checks out nothing and takes nothing but text from the pull request.
# GitHub runs the default branch's copy of this file, which a fork cannot change.
name: Review comment

on:
  workflow_run:
    workflows: [Review]
    types: [completed]

permissions: {}

concurrency:
  group: review-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      actions: read
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: diff
          path: ${{ runner.temp }}/review
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: actions/github-script@v9
        with:
          script: |
            const marker = "<!-- openarm-models diff -->";
            const most = 60000; // a comment holds 65536 characters
            const run = context.payload.workflow_run;
            const text = require("fs").readFileSync(`${process.env.RUNNER_TEMP}/review/diff.md`, "utf8").trim();
            const body = [
              marker,
              `<sub>Made by this pull request's own code at ${run.head_sha}. [The run](${run.html_url})</sub>`,
              text.length > most ? `${text.slice(0, most)}\n\nThe run's summary has the rest.` : text,
            ].join("\n\n");
            const unchanged = text.split(/\n+/).every((line) => line.startsWith("No change "));

            // The event names no pull request for a fork, and a number in the artifact could be anyone's.
            const head = `${run.head_repository.owner.login}:${run.head_branch}`;
            const pulls = await github.paginate(github.rest.pulls.list, { ...context.repo, state: "open", head });
            for (const pull of pulls) {
              if (pull.head.sha !== run.head_sha || pull.head.repo?.id !== run.head_repository.id) continue;
              const place = { ...context.repo, issue_number: pull.number };
              const comments = await github.paginate(github.rest.issues.listComments, place);
              const ours = comments.find((c) => c.user?.login === "github-actions[bot]" && c.body.startsWith(marker));
              if (ours) await github.rest.issues.updateComment({ ...context.repo, comment_id: ours.id, body });
              else if (!unchanged) await github.rest.issues.createComment({ ...place, body });
            }
