"""The files that let a generated folder be passed on by itself."""

from collections.abc import Mapping

from openarm_pipeline.emit.xml import NOTICE

# MuJoCo Menagerie asks for this file in each model's folder.
CHANGELOG = {
    "CHANGELOG.md": f"""\
# Changelog

{NOTICE}

These models change only with their description, its CAD or the pipeline. In the repository that builds them,
`git log` on this folder lists the changes, and `openarm-models diff REVISION` says what they do to the robot.
""".encode()
}


def with_licence(
    folders: Mapping[str, Mapping[str, bytes]], main: str, texts: Mapping[str, bytes]
) -> dict[str, dict[str, bytes]]:
    """`texts` in every folder, and with them a changelog in the `main` one."""
    return {
        name: {**files, **texts, **(CHANGELOG if texts and name == main else {})} for name, files in folders.items()
    }
