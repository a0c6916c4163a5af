"""What the benchmarks share: running a process for its time and memory, and printing a table."""

import argparse
import json
import os
import select
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
WORK = Path(tempfile.gettempdir()) / "gradgate-bench"
MODELS = {
    "Xenova/all-MiniLM-L6-v2": "published",
    "google-bert/bert-base-uncased": "encoder",
    "openai-community/gpt2": "decoder",
    "microsoft/resnet-50": "classifier",
}
KINDS = {**MODELS, "HuggingFaceTB/SmolLM2-135M-Instruct": "decoder"}

Command = list[str | Path]


@dataclass
class Usage:
    seconds: float
    mebibytes: float
    output: str = ""
    status: int = 0

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s" + (f", {self.mebibytes:,.0f} MiB" if self.mebibytes else "")


def add_work_option(
    parser: argparse.ArgumentParser, purpose: str = "keeps the models between runs"
) -> None:
    text = f"{purpose} (default: %(default)s)"
    parser.add_argument("--work", type=Path, default=WORK, metavar="DIR", help=text)


def resident_mebibytes(process: int) -> float:
    """Of a process and its descendants together; 0 once it has ended."""
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        lists = [path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children")]
    except OSError:
        return 0
    own = pages * os.sysconf("SC_PAGESIZE") / 2**20
    return own + sum(resident_mebibytes(int(child)) for child in " ".join(lists).split())


def measure(command: Command, allowed: tuple[int, ...] = (0,)) -> Usage:
    """The kernel knows the peak of one process. That of several together is sampled."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=out, stderr=errors) as process:
            handle, sampled = os.pidfd_open(process.pid), 0.0
            while not select.select([handle], [], [], 0.05)[0]:
                sampled = max(sampled, resident_mebibytes(process.pid))
            seconds = time.perf_counter() - start
            os.close(handle)
            _, ending, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(ending)
        out.seek(0)
        errors.seek(0)
        if process.returncode not in allowed:
            sys.exit(f"{command[:6]} ended with {process.returncode}:\n{out.read()}{errors.read()}")
        return Usage(seconds, max(sampled, usage.ru_maxrss / 1024), out.read(), process.returncode)


def alternate(
    commands: list[Command], repeats: int, allowed: tuple[int, ...] = (0,)
) -> list[list[Usage]]:
    """The runs of each command, taken in turn so that all see the same machine."""
    rounds = [[measure(command, allowed) for command in commands] for _ in range(repeats)]
    return [list(runs) for runs in zip(*rounds, strict=True)]


def median(runs: list[Usage]) -> Usage:
    return Usage(statistics.median(r.seconds for r in runs), max(r.mebibytes for r in runs))


def gradgate(work: Path, *arguments: str | Path) -> Command:
    return [BUILD / "gradgate", "run", *arguments, "--out", work / "report"]


def results_in(work: Path) -> list[dict[str, Any]]:
    """Those of the last `gradgate` command."""
    return list(json.loads((work / "report/results.json").read_text())["results"])


def model_case(model: Path, **dims: int) -> Path:
    case = model.with_suffix(".yaml")
    case.write_text(json.dumps({"name": model.stem, "model": model.name, "dims": dims}))
    return case


def generate(kind: str, size: int, path: Path) -> Path:
    if not path.exists():
        command: Command = [sys.executable, BENCH / "make_model.py", kind, str(size), path]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return path


def fetch(name: str, work: Path) -> Path:
    """In a process of its own, or the memory of PyTorch would count as gradgate's."""
    path = work / f"{name.split('/')[1]}.onnx"
    if not path.exists():
        command: Command = [sys.executable, BENCH / "fetch_model.py", KINDS[name], name, path]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return path


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
