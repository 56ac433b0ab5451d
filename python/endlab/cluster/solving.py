"""Solving the tables of a plan into the workers' shared cache."""

import sys
from dataclasses import replace

from .errors import RefusedError
from .runner import Runner, Task

# A plan of fewer CPU seconds is not worth a task for each table.
SHORTEST_SPREAD = 10


def solve_tables(runner: Runner, question: list[str], *, may_take_more_memory: bool) -> Runner:
    """Solves what a command of `endlab` needs, and gives a runner with the memory for that command.

    `question` has the command's arguments, without `--json`.
    """
    plan = runner.run(Task("--plan", [*question, "--json", "--plan"])).json()

    if plan["memory"] > runner.memory:
        if not may_take_more_memory:
            raise RefusedError(f"a table needs {plan['memory']} bytes of memory; raise --memory")
        runner = replace(runner, memory=plan["memory"])
    if plan["cpu_seconds"] < SHORTEST_SPREAD or "--no-cache" in question:
        return runner

    steps = [Task(step["step"], [*question, "--step", step["step"]], step["needs"]) for step in plan["tables"]]
    for count, step in enumerate(runner.run_all(steps), 1):
        print(f"{count} of {len(steps)} tables solved: {step.name}", file=sys.stderr, flush=True)
    return runner
