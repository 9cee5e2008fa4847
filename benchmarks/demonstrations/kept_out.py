"""The jobs on programs that nothing in Tercet is trained or tuned on."""

from benchmarks.demonstrations.jobs import Job

JOBS: dict[str, Job] = {}
