#!/usr/bin/env python3
"""Time gridspec against hand-written C++ and print a Markdown table.

Needs Python 3.10, g++ and `cargo build --release`. There are two sets of problems:

  examples  those that the engine was first tuned on, with the specs in specs/ and examples/
  drawn     those drawn from online judges, with specs worded as a new user would

A drawn problem's spec.puzzle does without whole-board steps, regions, tables and recursion. Where those
say it better it also has a next.puzzle, which --next takes.

Each problem has a baseline.cpp, and a gen.py that makes its large inputs. On each input the two
programs run in turn, and their outputs must agree. The time is the median CPU time of the whole
process. A time under 5 ms counts as 5 ms on either side; a wrong answer or none counts as the time
limit, and makes the exit status 1. A problem's ratio is the geometric mean of gridspec / C++ over
its inputs, and the summary is the geometric mean over the problems.

On Linux a child's peak memory includes that of this script, so no peak reads below about 20 MiB.
Baselines and inputs are made once and kept in target/corpus.
"""

import argparse
import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

CORPUS = Path(__file__).resolve().parent
ROOT = CORPUS.parent.parent
CACHE = ROOT / "target" / "corpus"

# All in seconds.
NOISE_FLOOR = 0.005  # A time below this is mostly process start.
JUDGE_LIMIT = 2.0  # What an online judge typically allows.
BASELINE_LIMIT = 60.0
INPUT_BUDGET = 6.0  # An input is not run again once its runs have taken this long.

MAXRSS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10
WRONG, NO_ANSWER = "wrong", "no answer"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    """One run of a process. `output` is None if it failed or ran out of time."""

    output: bytes | None
    seconds: float
    mebibytes: float


@dataclass(frozen=True)
class Race:
    """The times of gridspec and the baseline on one input, and gridspec's peak memory."""

    shape: str
    ours: float
    theirs: float
    mebibytes: float
    fault: str | None = None

    @property
    def ratio(self) -> float:
        return max(self.ours, NOISE_FLOOR) / max(self.theirs, NOISE_FLOOR)


def timed(command: Command, stdin: Path, limit: float) -> Run:
    """Run `command` for at most `limit` seconds of wall time."""
    with stdin.open("rb") as source, tempfile.TemporaryFile() as sink:
        child = subprocess.Popen(command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL)
        timer = threading.Timer(limit, child.kill)
        timer.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        finally:
            timer.cancel()
        sink.seek(0)
        output = sink.read().rstrip() if status == 0 else None
    return Run(output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MIB)


def cached(source: Path, label: str, build: Callable[[Path], None]) -> Path:
    """Return the file that `build` makes from `source`, making it again only if `source` has changed."""
    digest = hashlib.sha256(source.read_bytes()).hexdigest()[:12]
    path = CACHE / f"{source.parent.name}-{label}-{digest}"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.{os.getpid()}")
        build(partial)
        partial.rename(path)
    return path


def baseline(problem: Path) -> Path:
    source = problem / "baseline.cpp"

    def build(out: Path) -> None:
        subprocess.check_call(["g++", "-O2", "-std=c++17", "-w", source, "-o", out])

    return cached(source, "baseline", build)


def shapes(problem: Path) -> list[str]:
    """The names of the problem's inputs."""
    return subprocess.check_output([sys.executable, problem / "gen.py", "list"], text=True).split()


def large_input(problem: Path, shape: str) -> Path:
    source = problem / "gen.py"

    def build(out: Path) -> None:
        with out.open("wb") as sink:
            subprocess.check_call([sys.executable, source, "large", shape], stdout=sink)

    return cached(source, shape, build)


def spec(problem: Path, takes_next: bool) -> Path:
    slug = problem.name
    if takes_next and (problem / "next.puzzle").exists():
        return problem / "next.puzzle"
    for path in (problem / "spec.puzzle", ROOT / f"specs/{slug}.puzzle", ROOT / f"examples/{slug}/{slug}.puzzle"):
        if path.exists():
            return path
    sys.exit(f"{slug} has no spec")


def race(problem: Path, shape: str, options: argparse.Namespace) -> Race:
    puzzle = spec(problem, options.next)
    command = [options.binary, "run", puzzle, "--engine", options.engine, "--max-memory", "2G"]
    case, peer = large_input(problem, shape), baseline(problem)
    ours: list[float] = []
    theirs: list[float] = []
    peak = 0.0
    while len(ours) < options.runs and sum(ours) + sum(theirs) < INPUT_BUDGET:
        expected = timed([peer], case, BASELINE_LIMIT)
        if expected.output is None:
            sys.exit(f"the baseline of {problem.name} gave no answer on {shape}")
        actual = timed(command, case, options.limit)
        peak = max(peak, actual.mebibytes)
        if actual.output != expected.output:
            return Race(shape, options.limit, expected.seconds, peak, NO_ANSWER if actual.output is None else WRONG)
        ours.append(actual.seconds)
        theirs.append(expected.seconds)
    return Race(shape, statistics.median(ours), statistics.median(theirs), peak)


def mean_ratio(races: list[Race]) -> float:
    return statistics.geometric_mean(each.ratio for each in races)


def millisecond_range(seconds: list[float]) -> str:
    low, high = (f"{end * 1e3:.{1 if end < 0.01 else 0}f}" for end in (min(seconds), max(seconds)))
    return low if low == high else f"{low}–{high}"


def row(slug: str, races: list[Race]) -> str:
    cells = [
        slug + "".join(f" ({each.shape}: {each.fault})" for each in races if each.fault),
        millisecond_range([each.ours for each in races]),
        millisecond_range([each.theirs for each in races]),
        f"{mean_ratio(races):.2f}",
        f"{max(each.mebibytes for each in races):.0f}",
    ]
    return f"| {' | '.join(cells)} |"


def summary(results: list[list[Race]]) -> str:
    mean = statistics.geometric_mean(map(mean_ratio, results))
    worst = max(each.ratio for races in results for each in races)
    in_time = sum(all(not each.fault and each.ours <= JUDGE_LIMIT for each in races) for races in results)
    faults = [each.fault for races in results for each in races]
    return (
        f"Geometric mean {mean:.2f}x over {len(results)} problems; worst input {worst:.1f}x; "
        f"{in_time} problems within {JUDGE_LIMIT:.0f} s; "
        f"{faults.count(WRONG)} inputs wrong, {faults.count(NO_ANSWER)} with no answer."
    )


def parse_arguments() -> tuple[list[Path], argparse.Namespace]:
    """Return the chosen problems' folders, and the options."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=["examples", "drawn"])
    parser.add_argument("slugs", nargs="*", default=[], help="the problems to time (default: the whole set)")
    parser.add_argument("--skip", default="", help="problems to leave out, with commas between")
    parser.add_argument("--next", action="store_true", help="use a problem's next.puzzle, if it has one")
    parser.add_argument("--engine", default="auto", choices=["auto", "generic", "reference"], help="(default: auto)")
    parser.add_argument(
        "--binary", type=Path, default=ROOT / "target/release/gridspec", help="(default: target/release/gridspec)"
    )
    parser.add_argument("--runs", type=int, default=7, help="most runs per input (default: 7)")
    parser.add_argument("--limit", type=float, default=20, help="seconds for one run of gridspec (default: 20)")
    options = parser.parse_intermixed_args()

    known = sorted(path.parent.name for path in (CORPUS / options.set).glob("*/gen.py"))
    skipped = [slug for slug in options.skip.split(",") if slug]
    if unknown := [slug for slug in options.slugs + skipped if slug not in known]:
        parser.error(f"not in {options.set}: {' '.join(unknown)}\nits problems are: {' '.join(known)}")
    problems = [CORPUS / options.set / slug for slug in options.slugs or known if slug not in skipped]
    if not problems:
        parser.error("--skip leaves no problem to time")
    if options.runs < 1 or options.limit <= 0:
        parser.error("--runs and --limit must be positive")
    if not options.binary.is_file():
        parser.error(f"{options.binary} is missing; build it with `cargo build --release`")
    options.binary = options.binary.resolve()
    return problems, options


def main() -> int:
    problems, options = parse_arguments()
    print("| Problem | gridspec, ms | C++, ms | Ratio | Peak MiB |")
    print("|---|--:|--:|--:|--:|")
    results = []
    for problem in problems:
        races = [race(problem, shape, options) for shape in shapes(problem)]
        print(row(problem.name, races), flush=True)
        results.append(races)
    print(f"\n{summary(results)}")
    return 1 if any(each.fault for races in results for each in races) else 0


if __name__ == "__main__":
    sys.exit(main())
