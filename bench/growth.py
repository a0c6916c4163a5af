"""How time and memory grow with the work, and a model that is too large for one protobuf."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import BENCH, alternate, gradgate, measure, median, print_header, print_row

Case = dict[str, Any]


def chain(nodes: int, folder: Path) -> list[Case]:
    path = folder / f"chain-{nodes}.onnx"
    subprocess.run([sys.executable, BENCH / "make_model.py", "chain", str(nodes), path], check=True)
    return [{"name": "chain", "model": path.name}]


def many_cases(count: int, _: Path) -> list[Case]:
    inputs = {"a": {"shape": [7, 33]}, "b": {"shape": [33, 5]}}
    return [{"name": f"gemm_{i}", "op": "Gemm", "inputs": inputs} for i in range(count)]


def classifier(batch: int, _: Path) -> list[Case]:
    weights = {"fill": {"normal": [0, 0.05]}}
    return [
        {
            "name": "classifier",
            "inputs": {"x": {"shape": [batch, 256]}},
            "parameters": {
                "v": {"shape": [256, 128], **weights},
                "w": {"shape": [128, 10], **weights},
            },
            "graph": [
                {"op": "MatMul", "inputs": ["x", "v"], "outputs": ["h"]},
                {"op": "Relu", "inputs": ["h"], "outputs": ["r"]},
                {"op": "MatMul", "inputs": ["r", "w"], "outputs": ["y"]},
            ],
            "outputs": ["y"],
            "loss": {"type": "cross_entropy"},
        }
    ]


def training(steps: int, folder: Path) -> list[Case]:
    train = {"steps": steps, "optimizer": {"type": "adam", "lr": 0.001}}
    return [{**case, "train": train} for case in classifier(16, folder)]


WORKS: list[tuple[str, Callable[[int, Path], list[Case]], int]] = [
    ("nodes", chain, 20_000),
    ("cases", many_cases, 1_000),
    ("training steps", training, 100),
    ("rows in the batch", classifier, 4_000),
]


def measure_growth(work: Path, repeats: int) -> None:
    print_header("work on `cpu`", "the first", "ten times that", "time grows", "memory grows")
    for label, make, size in WORKS:
        commands = []
        for amount in size, 10 * size:
            path = work / f"{make.__name__}-{amount}.yaml"
            path.write_text(json.dumps(make(amount, work)))
            commands.append(gradgate(work, path, "-b", "cpu", "-j", "1"))
        small, large = map(median, alternate(commands, repeats))
        print_row(
            f"{size:,} {label}",
            *(f"{run.seconds:.3g} s, {run.mebibytes:,.0f} MiB" for run in (small, large)),
            f"{large.seconds / small.seconds:.1f}",
            f"{large.mebibytes / small.mebibytes:.1f}",
        )


def judge_huge_model(work: Path, _: int) -> None:
    path = work / "huge/gpt2.onnx"
    if not path.exists():
        command = [sys.executable, str(BENCH / "make_model.py"), "gpt2", "26", str(path)]
        subprocess.run(command, check=True, stdout=sys.stderr)
    size = sum(file.stat().st_size for file in path.parent.iterdir())
    run = measure(gradgate(work, path, "-b", "cpu", "--no-grad", "--no-fallback"))
    print(
        f"\nA GPT-2 of {size / 1e9:.2f} GB with external data passes forward on `cpu` in "
        f"{run.seconds:.0f} s and {run.mebibytes:,.0f} MiB."
    )
