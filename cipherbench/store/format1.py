"""Reads what format 1 stored as format 2 would have stored it."""

from typing import Any

from cipherbench.study.plan import Fingerprint

#: The one part of a fingerprint from format 1, which did not name its parts.
FORMAT_1 = "format 1"

#: Format 1 left an axis out where it had its default. These were the defaults then.
_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(["iv", "associated_data", "chunk", "buffer", "grid", "threads_per_block"]),
    **dict.fromkeys(["granularity", "shared_memory", "vector_bits"]),
    "direction": "encrypt",
    "message_lengths": "equal",
    "tag_size": 16,
    "io": "memory",
    "host_memory": "pageable",
    "streams": 4,
    "concurrent": 1,
    "waiting": "spin",
    "allocation": "once",
    "passes": 1,
    "process": "warm",
    "key_passing": "value",
    "cpu_load": 0,
    "cpu_load_kind": "compute",
    "gpu_load": 0,
    "gpu_load_kind": "compute",
}


def read_fingerprint(stored: str | Fingerprint) -> Fingerprint:
    """Journals and profiles are never rewritten, and so keep the form that they were given."""
    return {FORMAT_1: stored} if isinstance(stored, str) else dict(stored)


def upgrade_plan(data: dict[str, Any]) -> dict[str, Any]:
    fingerprints = data["fingerprints"]
    return data | {
        "variants": list(map(_variant, data["variants"])),
        "implied": _DEFAULTS | data["implied"],
        "cases": {case: _axes(chosen) for case, chosen in data["cases"].items()},
        "fingerprints": {case: read_fingerprint(stored) for case, stored in fingerprints.items()},
        "sources": "",
    }


def _axes(chosen: dict[str, Any]) -> dict[str, Any]:
    """The plan drops those that do not apply to the case."""
    axes = _DEFAULTS | chosen
    axes.setdefault("message_size", 4096 if axes["algorithm"].endswith("-xts") else None)
    axes.setdefault("transfer", "blocking" if axes["io"] == "file" else "resident")
    axes.setdefault("threads", "all" if axes["transfer"] == "split" else 1)
    axes.setdefault("threading", "serial" if axes["threads"] == 1 else "openmp")
    axes.setdefault("pacing", "paced" if axes["cpu_load"] or axes["gpu_load"] else "back-to-back")
    return axes


def _variant(stored: dict[str, Any]) -> dict[str, Any]:
    """A recipe's paths were relative to the variant's own folder, `kept`."""
    variant = dict(stored)
    kept = variant.pop("kept", "")
    if recipe := variant.get("recipe"):
        include = [f"{kept}/{folder}" for folder in recipe["include"]]
        variant["recipe"] = recipe | {"file": f"{kept}/{recipe['file']}", "include": include}
    return variant
