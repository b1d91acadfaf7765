"""From config/config.yaml, with the user's choices over it, to a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cipherbench.base import paths
from cipherbench.base.document import as_list, read_document
from cipherbench.base.schemas import check_shape, read_schema
from cipherbench.study.targets import choose_targets
from cipherbench.workflow.run import Run, machine_name


def read_config() -> dict[str, Any]:
    document = read_document(paths.CONFIG / "config.yaml")
    check_shape(document, read_schema("config"))
    return dict(document.data)


def configured_run(config: Mapping[str, Any]) -> Run:
    """Reads the studies, and writes nothing."""
    return Run(
        targets=choose_targets(as_list(config["studies"]), config["preset"]),
        out=Path(str(config["out"])).absolute(),
        machine=machine_name(str(config["machine"])),
        device=int(config["device"]),
        force=str(config["force"]).lower() in ("true", "yes"),
    )
