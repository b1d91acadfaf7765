"""From config/config.yaml, with the user's choices over it, to a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cipherbench.base import paths
from cipherbench.base.document import as_list, read_document
from cipherbench.base.errors import InputError
from cipherbench.base.schemas import check_shape, read_schema
from cipherbench.base.units import parse_share
from cipherbench.study.targets import choose_targets
from cipherbench.workflow.run import Run, machine_name


def read_config() -> dict[str, Any]:
    document = read_document(paths.CONFIG / "config.yaml")
    check_shape(document, read_schema("config"))
    return dict(document.data)


def configured_run(config: Mapping[str, Any]) -> Run:
    """Reads the studies, and writes nothing."""

    def flag(key: str) -> bool:
        return str(config[key]).lower() in ("true", "yes")

    margin = parse_share(str(config["margin"])) if str(config["margin"]) else None
    against = str(config["against"]) or None
    run = Run(
        targets=choose_targets(as_list(config["studies"]), config["preset"], margin, against),
        out=Path(str(config["out"])).absolute(),
        machine=machine_name(str(config["machine"])),
        device=int(config["device"]),
        force=flag("force"),
        fail_on_regression=flag("fail_on_regression"),
        fail_on_undecided=flag("fail_on_undecided"),
    )
    if run.gated and not against and not any(target.plan.study.baseline for target in run.targets):
        raise InputError(
            "a gate needs a rival: add --against REVISION, or give the study a baseline"
        )
    return run
