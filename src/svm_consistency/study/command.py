"""`svm-consistency`: the whole workflow in the current folder, wherever it is installed."""

import argparse
import os
import sys
from pathlib import Path

import svm_consistency
from svm_consistency.jobs.mistakes import stop_at_mistakes
from svm_consistency.study.config_files import check_yaml
from svm_consistency.study.paths import PROJECT

STARTER = Path(__file__).with_name("starter.yaml")
HELP = """\
usage: svm-consistency --cores N [--configfile FILE] [--config KEY=VALUE ...] [...]

Checks the claims of Steinwart (JMLR 2001) by computation, and tries your own kernels,
distributions and data. All arguments but --help, --version and --starter go to Snakemake,
such as --dry-run; `snakemake --help` lists them.

  svm-consistency --cores 8                          the paper: results/report.html
  svm-consistency --cores 8 --configfile {quick}
                                                     the same on a small grid
  svm-consistency --profile {slurm}
                                                     the same on a Slurm cluster
  svm-consistency --starter > mine.yaml              the config below, to edit
  svm-consistency --cores 8 --configfile mine.yaml   your study: my-study/report.html

Relative paths start at the current folder. A starter config:

{starter}"""


def check_config_files(arguments: list[str]) -> None:
    """Snakemake reads them before the Snakefile can, and names no line for a fault."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", type=Path, default=[])
    with stop_at_mistakes():
        for file in filter(Path.is_file, parser.parse_known_args(arguments)[0].configfile):
            check_yaml(file)


def main() -> None:
    arguments, starter = sys.argv[1:], STARTER.read_text(encoding="utf-8")
    if not arguments or {"-h", "--help"} & set(arguments):
        paths = {"quick": PROJECT / "config/quick.yaml", "slurm": PROJECT / "profiles/slurm"}
        print(HELP.format(starter=starter, **paths), end="")
    elif "--starter" in arguments:
        print(starter, end="")
    elif "--version" in arguments:
        print(svm_consistency.__version__)
    else:
        check_config_files(arguments)
        # Left to itself, Snakemake would take any folder `default` here for the profile.
        profile = PROJECT / "profiles/default/config.yaml"
        ours = ["--snakefile", str(PROJECT / "Snakefile"), "--workflow-profile", str(profile)]
        # Snakemake takes this process's place, so signals and the exit status are its own. The
        # user's arguments come last, since a list such as --config's runs to the end.
        os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *ours, *arguments])
