"""A build with the OpenArm's parts, weighings and links, and with ten times as many in one robot."""

import csv
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.measure import CHECKOUT, cost, median

SOURCE = CHECKOUT / "measurements/openarm_v1"
COPIES = 10


def _without_gripper(description: dict[str, Any]) -> None:
    """A description has one gripper, so the copies get plain sliding fingers."""
    gripper = description.pop("gripper")
    for link in description["links"].values():
        if link.get("joint", {}).get("name") in gripper["joints"]:
            link["joint"] |= {"range": [0, gripper["stroke"]], "effort": 150, "speed": 0.6}
        if link.get("joint", {}).get("name") == gripper["joints"][1]:
            link["joint"]["mimic"] = {"joint": gripper["joints"][0]}


def _copy(one: dict[str, Any], tag: str) -> dict[str, Any]:
    """The blocks of one more arm and pedestal, with `tag` before every name, and a CAD lock of their own."""
    blocks = json.loads(json.dumps({key: one[key] for key in ("cad", "links", "parts", "exclude")}))
    cad = blocks["cad"].pop("robot")
    cad |= {key: {tag + name: value for name, value in cad[key].items()} for key in ("frames", "saved_at")}
    blocks["cad"][tag] = cad | {"file": f"{tag}.step"}
    for part in blocks["parts"].values():
        shares = part["link"] if isinstance(part["link"], dict) else {part["link"]: 1}
        part |= {"link": {tag + link: share for link, share in shares.items()}, "cad": tag}
        part["fit"] = tag + part["fit"] if "fit" in part else None
    for link in blocks["links"].values():
        if joint := link.get("joint"):
            joint |= {"name": tag + joint["name"], "parent": tag + joint["parent"]}
            joint["mimic"] = {"joint": tag + joint["mimic"]["joint"]} if "mimic" in joint else None
        link["sites"] = {tag + name: site for name, site in link.get("sites", {}).items()}
        link["names"] = {form: tag + name for form, name in link.get("names", {}).items()}
        for visual in link.get("visuals", []):
            visual["parts"] = {"cad": tag} | (p if isinstance(p := visual["parts"], dict) else {"select": p})
        for collision in link.get("collisions", []):
            collision.get("hull", {})["cad"] = tag
    named = {key: {tag + name: value for name, value in blocks[key].items()} for key in ("links", "parts")}
    return named | {"cad": blocks["cad"], "exclude": [[tag + a, tag + b] for a, b in blocks["exclude"]]}


def write_project(folder: Path, copies: int) -> None:
    one = YAML(typ="safe").load(SOURCE / "robot.yaml")
    _without_gripper(one)
    with (SOURCE / "weighings.csv").open(encoding="utf-8") as file:
        header, *readings = csv.reader(file)
    whole = {key: one[key] for key in ("format", "materials", "motors", "world", "weighings")} | {"name": "many"}
    mounts, rows = {}, [header]
    for index in range(copies):
        tag = f"n{index}_"
        for key, block in _copy(one, tag).items():
            whole[key] = whole.get(key, []) + block if key == "exclude" else whole.get(key, {}) | block
        for y, root in enumerate(("link0", "body_link0")):
            mounts[tag + root] = {"root": tag + root, "xyz": [2 * index, 2 * y, 0]}
        rows += [[tag + row[0], *row[1:4], re.sub(r"(^|\+ )", rf"\1{tag}", row[4]), ""] for row in readings]
        for ending in ("parts.json", "meshes.zip"):
            shutil.copy(CHECKOUT / f"cad/openarm_v1/openarm_v1.{ending}", folder / f"{tag}.{ending}")
    (folder / "robot.yaml").write_text(json.dumps(whole | {"variants": {"many": {"mounts": mounts}}}, indent=1))
    with (folder / "weighings.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def main() -> None:
    command = Path(sys.executable).with_name("openarm-models")
    costs = []
    for copies in (1, COPIES):
        with tempfile.TemporaryDirectory() as name:
            write_project(Path(name), copies)
            costs.append(median([cost([command, "build", "--out", f"out{run}"], Path(name)) for run in range(3)]))
        print(f"{copies:2} × the OpenArm's parts, weighings and links {costs[-1]}")
    one, many = costs
    time, memory = many.seconds / one.seconds, many.megabytes / one.megabytes
    print(f"time grows {time:.1f} times and memory {memory:.1f} times (target: at most {COPIES})")


if __name__ == "__main__":
    main()
