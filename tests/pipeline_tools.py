"""A claim's jobs run in the test's own process, so that a test can break what they call."""

import json
import sys
import tempfile
from pathlib import Path

from svm_consistency.checks.identities import FailedIdentity
from svm_consistency.checks.judge import join_tables, record, select
from svm_consistency.checks.tables import encode_rows
from svm_consistency.paper.catalogue import all_claims
from svm_consistency.study.config import load_config, merge, read_yaml
from svm_consistency.study.paths import PROJECT
from svm_consistency.study.plan import make_plan
from svm_consistency.study.worker import call

QUICK = read_yaml(PROJECT / "config/quick.yaml")


def judge(id, overrides=QUICK, work=None, **more):
    """The claim's entry in claims.json, under the quick config unless another is given.

    With a folder `work`, the jobs' outputs stay there, for later calls to reuse.
    """
    return record(all_claims()[id], _all_tables(id, merge(overrides, more), work))


def tables(id, overrides=QUICK, work=None, **more):
    """The tables that the claim's check gets."""
    joined = _all_tables(id, merge(overrides, more), work)
    return [select(need, joined) for need in all_claims()[id].needs]


def _all_tables(id, overrides, work):
    return run_tables(make_plan(load_config({**overrides, "claims": [id]})).verdicts, work)


def run_tables(verdicts, work=None):
    """All the tables that this job of a plan judges."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [run_job(job, Path(work or scratch)) for job in verdicts.inputs]
        return join_tables(files, verdicts.call.arguments["parts"])


def run_job(job, folder):
    output = folder / job.output.replace("/", ".")
    if not output.exists():
        inputs = [run_job(earlier, folder) for earlier in job.inputs]
        result = call(job.call.written, *inputs)
        folder.mkdir(parents=True, exist_ok=True)
        output.write_bytes(result if isinstance(result, bytes) else encode_rows(result))
    return output


def _verdict(id, overrides, work):
    try:
        return judge(id, work=work, **overrides)["verdict"]
    except FailedIdentity:
        return "stopped"


if __name__ == "__main__":  # the mutation suite's way in
    asked = json.load(sys.stdin)
    print(json.dumps({id: _verdict(id, asked["overrides"], sys.argv[1]) for id in asked["claims"]}))
