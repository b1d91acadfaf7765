"""What the commands share."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn

from typer import Option

from cipherbench.base import paths

Out = Annotated[Path, Option(metavar="DIR", help="Where result sets and the report go.")]
Device = Annotated[int, Option(min=0, metavar="N", help="Which GPU, of those that CUDA shows.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def replace_process_with(module: str, **arguments: object) -> NoReturn:
    command = paths.module_command(module, json.dumps(arguments, default=str))
    sys.stdout.flush()
    os.execve(command[0], command, paths.module_environment())
