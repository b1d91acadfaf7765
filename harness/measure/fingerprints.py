"""The fingerprints that tell fresh samples from stale."""

from dataclasses import asdict
from pathlib import Path

from cipherbench.base import paths
from cipherbench.base.files import digest, file_digest
from cipherbench.model.sources import source_digest
from cipherbench.store.result_set import Facts
from cipherbench.study.plan import Plan

#: The CPU's part of a split transfer.
_PARTNERS = ("cpu-vaes", "cpu-openssl")


def fingerprints(plan: Plan, facts: Facts, inputs: dict[str, str]) -> dict[str, str]:
    """From sources, flags, toolkit, protocol and input file. Never from the binary, because
    nvcc's output differs from one build to the next."""
    native = (paths.TREE / "harness/native").rglob("*.*")
    harness = source_digest([paths.TREE / "CMakeLists.txt", *native])
    protocol = asdict(plan.protocol)
    del protocol["timeout_s"]
    toolkit, flags = facts["toolkit"], facts["flags"]
    tools = {
        "cpu": [toolkit["compiler"], toolkit["openssl"], flags["cxx"]],
        "gpu": [toolkit, flags],
    }
    contents = {name: file_digest(Path(path)) for name, path in inputs.items()}
    variants = plan.study.vocabulary.variants
    known: dict[tuple[str, object, bool], str] = {}
    result = {}
    for case in plan.cases:
        variant, file = variants[case.variant], case.axes["input"]
        split = case.axes.get("transfer") == "split"
        if (key := (variant.name, file, split)) not in known:
            parts = [variant.sources, harness, tools[variant.device], contents.get(str(file))]
            parts += [variants[name].sources for name in _PARTNERS if split]
            known[key] = digest([*parts, protocol])
        result[case.id] = known[key]
    return result
