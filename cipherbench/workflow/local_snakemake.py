"""Snakemake without its SLURM executor, which imports pandas and calls the cluster's controller
whenever Snakemake starts, whether or not it is used."""

import pkgutil
from collections.abc import Iterator
from typing import Any

_every_module = pkgutil.iter_modules


def _without_slurm(*arguments: Any, **named: Any) -> Iterator[pkgutil.ModuleInfo]:
    found = _every_module(*arguments, **named)
    return (one for one in found if not one.name.startswith("snakemake_executor_plugin_slurm"))


if __name__ == "__main__":
    pkgutil.iter_modules = _without_slurm  # which is how Snakemake finds its plugins

    from snakemake.cli import main

    main()
