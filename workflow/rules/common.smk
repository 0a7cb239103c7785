import shlex
import sys
from functools import cache
from pathlib import Path

from svm_consistency.jobs.files import ARCHIVE, ROWS, SAMPLES
from svm_consistency.study import progress, slurm
from svm_consistency.study.run import Run

PYTHON = sys.executable
slurm.use_an_interpreter_without_quotes()

if workflow.remote_exec:
    RUN = Run.on_compute_node()
    PUBLISHED_FILES, TARGETS = [], ""
else:
    RUN = Run.from_config(config, Path(workflow.basedir), workflow.configfiles)
    PUBLISHED_FILES, TARGETS = RUN.publication.outputs, RUN.publication.single_targets
    RUN.plan["slurm_names"] = slurm.named_resources(sys.argv)  # in the plan, for the nodes too
    if any(argument.startswith("--delete-all") for argument in sys.argv):
        # A figure that is drawn only if there is something to show can be no output of a run.
        PUBLISHED_FILES = sorted({*PUBLISHED_FILES, *RUN.publication.untouched})

if RUN.folder != RUN.work.parent:
    logger.info(f"{RUN.work.parent} holds another study, so this one goes to {RUN.folder}")

SLURM_NAMES = RUN.plan["slurm_names"]
PUBLISHED = f"{RUN.work}/publish/{RUN.folder.name}.done"


wildcard_constraints:
    job="[^/]+",


onstart:
    RUN.start()
    logger.addHandler(progress.TimeLeft(seconds_of_work_left, logger.info))
    if not workflow.local_exec:
        slurm.keep_caches_in(RUN.work / "cache")
    if getattr(workflow.executor_settings, "status_command", None) == "squeue":
        slurm.notice_forgotten_jobs()


onsuccess:
    if any(job.rule.name == "publish" for job in workflow.dag.finished_jobs):
        logger.info(progress.outcome(RUN.folder))


def seconds_of_work_left():
    return sum(job.params.get("seconds", 0) for job in workflow.dag.needrun_jobs())


def work_file(rule, suffix):
    return f"{RUN.work}/{rule}/{{job}}{suffix}"


def log_file(rule):
    return f"{RUN.work}/logs/{rule}/{{job}}.log"


def planned(wildcards):
    return RUN.outputs[wildcards.job]


def earlier_files(wildcards):
    return as_inputs(RUN.earlier(planned(wildcards)))


def expected_seconds(wildcards):
    return RUN.jobs[planned(wildcards)]["seconds"]


def local_mb(wildcards):
    """What the job counts against the default profile's cap, which is not for clusters."""
    return RUN.jobs[planned(wildcards)]["memory_mb"] if workflow.local_exec else 0


JOB_RESOURCES = {
    "mem_mb": lambda wildcards, attempt: RUN.requested_mb(planned(wildcards), attempt),
    "runtime": lambda wildcards, attempt: RUN.requested_minutes(planned(wildcards), attempt),
    "local_mb": local_mb,
    **SLURM_NAMES,
}


def as_inputs(outputs):
    # A name stands for its content, so a file's time means nothing, unless its job is forced.
    return [(str if each in RUN.repeated else ancient)(str(RUN.work / each)) for each in outputs]


def publishing_from(last, output, is_current):
    """The input of a rule that gives fixed names to the files of the job `last`.

    Snakemake knows files by their names and times alone. It cannot see that one is damaged, or
    that a fixed name holds the results of another config, so those are forced, as by --forcerun.
    """
    RUN.find_repeats(last, workflow.dag_settings.forcerun, workflow.dag_settings.forceall)
    workflow.dag.forcefiles.update(str(RUN.work / each) for each in RUN.damaged)
    if not is_current:
        workflow.dag.forcefiles.add(output)
    return as_inputs([last])


@cache
def whole_report():
    is_current = RUN.publication.is_all_current
    inputs = publishing_from(RUN.plan["report"], PUBLISHED, is_current)
    if is_current and Path(PUBLISHED).exists() and not RUN.repeated:
        logger.info(progress.outcome(RUN.folder))  # with nothing to do, onsuccess is not called
    return inputs


@cache
def single_file(name):
    is_current = RUN.publication.is_current(name)
    return publishing_from(RUN.plan_single_file(name), str(RUN.folder / name), is_current)


def in_report(name):
    """A published file, filed for Snakemake's --report under the name of its folder."""
    path, name = str(RUN.folder / name), Path(name)
    if name.suffix in (".ipynb", ".pdf"):
        return path
    return report(path, category=name.parent.name.title() or "Report", labels={"name": name.stem})


def command(module, rest):
    # -P keeps the user's files from shadowing a library.
    words = [PYTHON, "-P", "-m", f"svm_consistency.study.{module}", str(RUN.plan_file)]
    literal = shlex.join(words).replace("{", "{{").replace("}", "}}")
    return f"{literal} {rest}"


WORKER = command("worker", "{output:q} > {log:q} 2>&1")
