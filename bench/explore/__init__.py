"""Explores three apps with five seeds each, and scores the result by what each app itself has seen."""

import time
import traceback
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import ExitStack
from enum import StrEnum
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bench.explore.scoring import Outcome, Part, describe, figures
from bench.explore.trial import Trial, subject_of
from bench.metrics import Metric

_SEEDS = (1, 2, 3, 4, 5)


class App(StrEnum):
    """The slowest is first, so that no core is idle at the end."""

    ADMIN = "admin"
    EXAMPLE = "example"
    SAMPLE = "sample"


def measure(
    app: Annotated[list[App] | None, typer.Option(help="An app to explore. Repeat it for more.")] = None,
    part: Annotated[list[Part] | None, typer.Option(help="A part to run. By default, all but seeding.")] = None,
    seed: Annotated[list[int] | None, typer.Option(min=0, help="A seed to use. By default, 1 to 5.")] = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many explorations run at once.")] = 4,
    out: Annotated[Path | None, typer.Option(help="A new folder in which to keep what each one wrote.")] = None,
) -> list[Metric]:
    """Only the part `model` has a model, which is scripted. `seeding` checks that no seeded bug hides another."""
    if out and out.exists():
        raise typer.BadParameter(f"{out} exists already. Give --out a new folder.")
    apps = [each for each in App if each in (app or App)]
    parts = [each for each in Part if (each in part if part else each is not Part.SEEDING)]
    outcomes: dict[str, list[Outcome]] = {name: [] for name in apps}
    for name in apps:
        for route, reason in subject_of(name).left_out.items():
            print(f"{name}: the route {route} is not counted, since {reason}")
    started = time.monotonic()
    with ExitStack() as stack:
        root = out or Path(stack.enter_context(TemporaryDirectory()))
        pool = stack.enter_context(ProcessPoolExecutor(jobs, get_context("spawn")))
        stack.callback(pool.shutdown, cancel_futures=True)
        trials = [
            Trial(name, each, number, root.resolve())
            for name in apps
            for each in parts
            for number in _seeds(name, each, list(dict.fromkeys(seed or _SEEDS)))
        ]
        running = {pool.submit(trial.run): trial for trial in trials}
        for ended in as_completed(running):
            trial = running[ended]
            if fault := ended.exception():  # The other trials go on, and this one misses every target.
                traceback.print_exception(fault)
            outcome = Outcome(trial.part, trial.seed, error=repr(fault)) if fault else ended.result()
            outcomes[trial.app].append(outcome)
            lines = "\n    ".join(describe(subject_of(trial.app), outcome))
            print(
                f"[{time.monotonic() - started:4.0f} s] {trial.app}, {trial.part}, seed {trial.seed}: {lines}",
                flush=True,
            )
    return [figure for name in reversed(apps) for figure in figures(name, subject_of(name), outcomes[name])]


def _seeds(app: App, part: Part, seeds: list[int]) -> list[int]:
    """A browser is too slow to be explored five more times only to count calls."""
    return seeds[:1] if part is Part.SEEDING or (part is Part.MODEL and app is not App.SAMPLE) else seeds
