"""`python -m bench.speed [PART...]`."""

from bench.speed import calls, commands, frames, recordings, service, watch
from bench.targets import run_parts

run_parts(frames, recordings, watch, commands, calls, service)
