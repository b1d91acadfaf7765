# study -> cases -> harness (under load) -> journals -> summary -> exhibits -> index.html
#                -> ncu ------------------> profiles -----------/
#
# Every output here is a stamp in the run's working folder. Samples go to journals in the result set,
# where Snakemake cannot delete them, and a job measures only what they lack.
#
# Plain `snakemake --cores all` takes `--config studies=... preset=... out=... machine=... device=...`.

import sys

sys.path.insert(0, workflow.basedir)
from cipherbench.workflow.snakefile import Node, last_stamp, open_run, stamp_after

RUN = open_run(config)
PYTHON = [sys.executable, "-P", "-m"]
NODE = Node(RUN)
NODE_PYTHON = NODE.launcher + PYTHON


workdir: RUN.snakemake_folder


localrules:
    all,
    analyse,
    report,


wildcard_constraints:
    study=r"\d+",
    round=r"\d+",


def previous_round(wildcards):
    return stamp_after(RUN, wildcards.study, int(wildcards.round) - 1)


def last_round(wildcards):
    return stamp_after(RUN, wildcards.study, RUN.request.studies[int(wildcards.study)].rounds)


def every_study(_wildcards):
    studies = enumerate(RUN.request.studies)
    return [last_stamp(RUN, index, study.rounds) for index, study in studies]


rule all:
    """Print the closing table, and fail if a case did."""
    input:
        "stamps/report",
    shell:
        "exec {PYTHON:q} cipherbench.workflow.snakefile"


rule build:
    """Compile the harness and every variant."""
    output:
        touch("stamps/build"),
    threads: NODE.threads(workflow)
    resources:
        **NODE.resources("build"),
    shell:
        "exec {NODE_PYTHON:q} harness.job build"


rule plan:
    """Describe the machine, store each study's cases, and mark the jobs that lack nothing."""
    input:
        "stamps/build",
    output:
        touch("stamps/plan"),
    resources:
        **NODE.resources("plan"),
    shell:
        "exec {NODE_PYTHON:q} harness.job plan"


rule measure:
    """One round of one study, with the machine to itself."""
    input:
        previous_round,
    output:
        touch("stamps/study-{study}-round-{round}"),
    threads: NODE.threads(workflow)
    resources:
        **NODE.resources("study-{study}-round-{round}"),
    shell:
        "test -e idle/study-{wildcards.study}-round-{wildcards.round} || "
        "exec {NODE_PYTHON:q} harness.job measure {wildcards.study} {wildcards.round}"


rule profile:
    """The counters of one study's marked cases, from Nsight Compute."""
    input:
        last_round,
    output:
        touch("stamps/study-{study}-profile"),
    threads: NODE.threads(workflow)
    resources:
        **NODE.resources("study-{study}-profile"),
    shell:
        "test -e idle/study-{wildcards.study}-profile || "
        "exec {NODE_PYTHON:q} harness.job profile {wildcards.study}"


rule analyse:
    """From journals to summary.csv."""
    input:
        every_study,
    output:
        touch("stamps/analyse"),
    shell:
        "exec {PYTHON:q} cipherbench.workflow.if_changed analysis.job"


rule report:
    """Exhibits, verdicts and the page."""
    input:
        "stamps/analyse",
    output:
        touch("stamps/report"),
    threads: NODE.threads(workflow)
    shell:
        "exec {PYTHON:q} cipherbench.workflow.if_changed reports.job"
