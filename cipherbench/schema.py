"""Checks the shape of a study file, and writes the manual's list of keys from the same schema."""

import functools
from typing import Any

import yaml

from cipherbench.base import paths
from cipherbench.base.document import Document, as_list
from cipherbench.base.errors import unknown
from cipherbench.model.axes import AXES
from cipherbench.model.metrics import METRICS

_TYPES = {"string": "one value", "array": "a list", "object": "keys and values"}


@functools.cache
def study_schema() -> dict[str, Any]:
    schema: dict[str, Any] = yaml.safe_load((paths.CONFIG / "schemas/study.yaml").read_bytes())
    for part in schema["$defs"].values():
        if shape := part.get("with_axes"):
            axes = {
                name: {"$ref": f"#/$defs/{shape}", "description": axis.help}
                for name, axis in AXES.items()
            }
            part["properties"] = axes | part["properties"]
    return schema


def check_shape(document: Document) -> None:
    from jsonschema import Draft202012Validator  # slow to import, and measuring jobs need none

    errors = list(Draft202012Validator(study_schema()).iter_errors(document.data))
    if not errors:
        return
    # A misspelt key is the likely cause of a missing one.
    error = min(errors, key=lambda error: error.validator != "additionalProperties")
    place = tuple(error.absolute_path)
    schema: Any = error.schema
    instance: Any = error.instance
    match error.validator:
        case "additionalProperties":
            key = next(key for key in instance if key not in schema["properties"])
            raise document.error((*place, key), unknown("key", key, schema["properties"]))
        case "type":
            kinds = " or ".join(_TYPES[kind] for kind in as_list(schema["type"]))
            raise document.error(place, f"expected {kinds}")
        case "pattern":
            raise document.error(place, f"expected {schema['expected']}, not '{instance}'")
        case "minItems":
            raise document.error(place, "the list is empty")
    raise document.error(place, error.message.replace("a required property", "missing"))


def keys_manual() -> str:
    """docs/study-keys.md."""
    schema = study_schema()
    lines = [
        "# Study keys",
        "",
        "Every key of a study file. [Writing a study](studies.md) shows them in use. This page is",
        "the output of `python -m cipherbench.schema`.",
    ]
    shared = schema["$defs"]["quantity"]["properties"]
    for part in [schema, *schema["$defs"].values()]:
        if "title" not in part:
            continue
        lines += ["", f"## {part['title']}", ""]
        lines += [part["description"], ""] if "description" in part else []
        lines += ["| Key | Meaning |", "|---|---|"]
        for key, field in part["properties"].items():
            if "description" not in part or key not in shared:
                required = " Required." if key in part.get("required", []) else ""
                lines.append(f"| `{key}` | {field['description']}{required} |")
    lines += ["", "## Built-in metrics", "", "| Metric | Meaning |", "|---|---|"]
    lines += [f"| `{name}` | {metric.help} |" for name, metric in METRICS.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(keys_manual(), end="")
