"""Which of the model's joints each name in a log means."""

import re
from collections.abc import Mapping, Sequence

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.tools.identify.logs.log import Log
from openarm_validation.text.wording import listed


def _words(name: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", name.casefold())


def candidates(name: str, joints: Sequence[str]) -> list[str]:
    """The joints that equal `name` but for case, punctuation and a prefix on either; of those, the nearest."""
    if name in joints:
        return [name]
    mine, extra = _words(name), {}
    for joint in joints:
        short, long = sorted((mine, _words(joint)), key=len)
        if short and long[-len(short) :] == short:
            extra[joint] = len(long) - len(short)
    return [joint for joint, count in extra.items() if count == min(extra.values())]


def joint_named(name: str, joints: Sequence[str], option: str) -> str:
    found = candidates(name, joints)
    if len(found) != 1:
        raise InputError(unknown("joint", name, joints), key=option)
    return found[0]


def match_names(log: Log, joints: Sequence[str], mapping: Mapping[str, str]) -> dict[str, str]:
    """For each joint that the log has, its name there. `mapping` is the user's: to a joint, or to "" for none."""
    names = log.names("pos")
    stated = {name: joint_named(joint, joints, "--map") for name, joint in mapping.items() if joint and name in names}
    if log.numbered and not stated and len(names) != len(joints):
        cause = f"has {len(names)} columns without names, and the model {len(joints)} joints; use --map 1=JOINT"
        raise InputError(cause, file=log.path)
    found: dict[str, str] = {}
    for index, name in enumerate(names):
        if name in mapping:
            options = [stated[name]] if name in stated else []
        elif log.numbered:
            options = [] if stated else [joints[index]]
        else:
            options = [joint for joint in candidates(name, joints) if joint not in stated.values()]
        if len(options) > 1:
            raise InputError(
                f"{name} could be {listed(options)}; say which with --map {name}={options[0]}, or --map '*=PREFIX*'",
                file=log.path,
            )
        if options and options[0] in found:
            cause = f"both {found[options[0]]} and {name} would be {options[0]}; leave one out with --map {name}="
            raise InputError(cause, file=log.path)
        found |= dict.fromkeys(options, name)
    if not found:
        cause = f"none of its joints ({listed(names)}) is the model's ({listed(joints)}); use --map NAME=JOINT"
        raise InputError(cause, file=log.path)
    return found
