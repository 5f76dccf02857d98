"""The commands and Python that the manual shows work as shown, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.projects import CHECKOUT, committed_copy, edit

PAGES = sorted([CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("examples/*/README.md")])
BLOCK = re.compile(r"^```(sh|python|diff)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These would run this test again, or take minutes. `.ci/run` calls them itself.
RUN_BY_CI = re.compile(r"^make (test|test-slow|test-engines|check|cad-check)\b.*$", re.MULTILINE)


def name_of(page):
    return page.relative_to(CHECKOUT).as_posix()


def text_of(page):
    return page.read_text(encoding="utf-8")


def apply_edits(diff):
    """What the reader is to do in an editor: `--- FILE`, then old lines with `-` and as many new ones with `+`."""
    for file, body in re.findall(r"^--- (.*)\n((?:[-+](?!--).*\n)+)", diff, re.MULTILINE):
        old, new = (re.findall(rf"^\{sign}(.*)$", body, re.MULTILINE) for sign in "-+")
        for before, after in zip(old, new, strict=True):
            edit(Path(file), before, after)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=name_of)
def test_a_pages_commands_run_in_a_fresh_copy(page, tmp_path):
    copy, tools, scratch = committed_copy(tmp_path / "copy", frozen=True), tmp_path / "tools", tmp_path / "scratch"
    (copy / ".venv").symlink_to(sys.prefix)
    tools.mkdir()
    scratch.mkdir()
    (tools / "make").write_text(f'#!/bin/sh\nexec {shutil.which("make")} --old-file=.venv/installed "$@"\n')
    (tools / "make").chmod(0o755)
    path = os.pathsep.join([str(tools), str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, code in BLOCK.findall(text_of(page)):
        for target in RUN_BY_CI.findall(code):
            assert re.search(rf"^make {target}$", text_of(CHECKOUT / ".ci/run"), re.MULTILINE)
        script = RUN_BY_CI.sub("", code).replace("/tmp/", f"{scratch}/")
        if language == "diff":
            apply_edits(script)
            continue
        command = ["bash", "-eo", "pipefail", "-c", script] if language == "sh" else [sys.executable, "-c", script]
        done = subprocess.run(command, cwd=copy, env=os.environ | {"PATH": path}, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_resolve_and_the_readme_lists_every_page():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text_of(page))]
    for page, link in links:
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{name_of(page)}: {link}"
    listed = {link.partition("#")[0] for page, link in links if page == CHECKOUT / "README.md"}
    assert {name_of(page) for page in CHECKOUT.glob("docs/*.md")} - listed == set()
