"""The description's JSON Schema, for editors.

A file that extends another may leave out any key, and `null` removes one. So the blocks require nothing, and a second,
thin set of definitions lists the keys that a file without `extends` needs. It is draft 7, which every editor reads.
"""

import ast
import inspect
import json
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from openarm_pipeline.description import Description
from openarm_pipeline.description.fields import Block

SCHEMA_FILE = "description.schema.json"
SCHEMA_LINE = f"# yaml-language-server: $schema={SCHEMA_FILE}"

_DEFINITIONS = "#/definitions/"
_COMPLETE = "Complete"
_NULL = {"type": "null"}

Schema = dict[str, Any]


@cache
def _key_docstrings(block: type) -> dict[str, str]:
    """Pydantic's `use_attribute_docstrings` would read these at import, costing every command a tenth of a second."""
    (definition,) = ast.parse(inspect.getsource(block)).body
    found = {}
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(key)), ast.Expr(ast.Constant(str(words))):
                found[key] = inspect.cleandoc(words)
    return found


class _Generator(GenerateJsonSchema):
    def model_schema(self, schema: Any) -> Schema:
        result = super().model_schema(schema)
        for block in reversed(schema["cls"].__mro__):
            for key, words in _key_docstrings(block).items() if issubclass(block, Block) else ():
                if key in result["properties"]:
                    result["properties"][key] |= {"description": words}
        return result

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Schema:
        """Without the default: pydantic cannot print a quantity's, and the manual gives them."""
        return self.generate_inner(schema["schema"])


def _or_null(node: Schema) -> Schema:
    words = {key: value for key, value in node.items() if key in ("description", "markdownDescription")}
    if len(words) == 2:  # editors show only the second
        words["markdownDescription"] = f"{words['description']} {words['markdownDescription']}"
    rest = {key: value for key, value in node.items() if key not in words}
    options = rest["anyOf"] if rest.keys() == {"anyOf"} else [rest]
    return {**words, "anyOf": [*(option for option in options if option != _NULL), _NULL]}


def _lenient(node: Schema, block: bool = False) -> Schema:
    """`node` for YAML as the loader takes it."""
    result = {key: value for key, value in node.items() if key != "title" and not (block and key == "required")}
    if node.get("type") == "string" and not node.keys() & {"enum", "const"}:
        result["type"] = ["string", "number"]  # a link may be called 7
        result.pop("format", None)
    if "anyOf" in node:
        result["anyOf"] = [_lenient(option) for option in node["anyOf"]]
    if "items" in node:
        result["items"] = _lenient(node["items"])
    if "prefixItems" in node:
        result["items"] = [_lenient(item) for item in result.pop("prefixItems")]
    if block:
        result["properties"] = {key: _or_null(_lenient(value)) for key, value in node["properties"].items()}
    if isinstance(node.get("additionalProperties"), dict):
        result["additionalProperties"] = _or_null(_lenient(node["additionalProperties"]))
    return result


def _needed(node: Schema) -> Schema:
    """Only the keys that `node` and its children require. These rules pass over a value of another type."""
    if "$ref" in node:
        return {"$ref": _DEFINITIONS + _COMPLETE + node["$ref"].removeprefix(_DEFINITIONS)}
    if "anyOf" in node:
        return next(filter(None, (_needed(option) for option in node["anyOf"] if "properties" not in option)), {})
    properties = {key: _needed(value) for key, value in node.get("properties", {}).items()}
    named, items = node.get("additionalProperties"), node.get("items") or node.get("prefixItems", [{}])[0]
    rules = {
        "required": node.get("required"),
        "properties": {key: value for key, value in properties.items() if value},
        "additionalProperties": _needed(named) if isinstance(named, dict) else None,
        "items": _needed(items) if node.get("type") == "array" else None,
    }
    return {key: rule for key, rule in rules.items() if rule}


def description_schema() -> Schema:
    top = Description.model_json_schema(ref_template=_DEFINITIONS + "{model}", schema_generator=_Generator)
    blocks = top.pop("$defs")
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "openarm-models robot description",
        **_lenient(top, block=True),
        "required": ["format"],
        "if": {"not": {"required": ["extends"]}},
        "then": _needed(top),
        "definitions": {name: _lenient(block, block=True) for name, block in blocks.items()}
        | {_COMPLETE + name: _needed(block) for name, block in blocks.items()},
    }


def _printed(value: Any, depth: int) -> str:
    """One line for each key of a block, so that a change reads well in a diff."""
    if not isinstance(value, dict) or not value or (depth > 1 and "properties" not in value and depth != 3):
        return json.dumps(value, ensure_ascii=False)
    entries = (f"{'  ' * (depth + 1)}{json.dumps(key)}: {_printed(item, depth + 1)}" for key, item in value.items())
    return "{\n" + ",\n".join(entries) + f"\n{'  ' * depth}}}"


def schema_text() -> str:
    return _printed(description_schema(), 0) + "\n"
