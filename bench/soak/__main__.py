"""`python -m bench.soak [PART...]`."""

from bench.soak import day, kills, leaks, limits
from bench.targets import run_parts

run_parts(day, leaks, kills, limits)
