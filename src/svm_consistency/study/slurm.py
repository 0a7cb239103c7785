"""What Snakemake and its Slurm plugin get wrong on some clusters."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

lazy import snakemake_executor_plugin_slurm as plugin
lazy from snakemake_executor_plugin_slurm import job_status_query as queries


def named_resources(arguments: Iterable[str]) -> dict[str, str]:
    """The account and the partition as they were typed.

    Snakemake evaluates them as Python, where `all` is a function and 2024_017 is 2024017. A
    rule's own resources it leaves alone, and prefers.
    """
    pattern = r"(?:--default-res\w*=)?(slurm_account|slurm_partition)=([\w.,+-]+)"
    return {found[1]: found[2] for each in arguments if (found := re.fullmatch(pattern, each))}


def use_an_interpreter_without_quotes() -> None:
    """The plugin puts `sys.executable` into a shell command as it is.

    Without `software-deployment` in --shared-fs-usage, sbatch would get a plain `python`, but the
    job step on the node takes `sys.executable` whatever the options.
    """
    python = Path(sys.executable)
    if shlex.quote(sys.executable) != sys.executable:
        os.environ.update(PATH=os.pathsep.join([str(python.parent), *os.get_exec_path()]))
        sys.executable = python.name


def keep_caches_in(folder: Path) -> None:
    """A job step ignores --shared-fs-usage, and writes a cache into a home that may be absent."""
    os.environ["XDG_CACHE_HOME"] = str(folder.absolute())


def notice_forgotten_jobs() -> None:
    """squeue forgets a job MinJobAge after its end, and the plugin would wait for it for ever."""

    async def query(command: str, logger: Any) -> tuple[Any, Any]:
        # Where MinJobAge is short, `command` is sacct's, which answers only if accounts are kept.
        squeue = queries.query_job_status_squeue(command.split()[-1])
        states, seconds = await queries.query_job_status(squeue, logger)
        return None if states is None else _States(states), seconds

    plugin.query_job_status = query


class _States(dict[str, str]):
    """The plugin takes a job in the state UNKNOWN as ended; its output then tells how."""

    def __contains__(self, job: object) -> bool:
        return True

    def __missing__(self, job: str) -> str:
        return "UNKNOWN"
