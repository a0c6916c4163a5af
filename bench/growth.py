"""How time and memory grow with the work."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import Usage, generate, gradgate, measure, median, print_header, print_row, results_in

Case = dict[str, Any]


def chain(nodes: int, folder: Path) -> list[Case]:
    return [
        {"name": "chain", "model": generate("chain", nodes, folder / f"chain-{nodes}.onnx").name}
    ]


def layers(count: int, width: int) -> list[Case]:
    """Residual layers, so that values neither fade nor explode."""
    weights = {"shape": [width, width], "fill": {"normal": [0, (count * width) ** -0.5]}}
    graph = []
    for i in range(count):
        graph += [
            {"op": "MatMul", "inputs": [f"x{i}", f"w{i}"], "outputs": [f"h{i}"]},
            {"op": "Tanh", "inputs": [f"h{i}"], "outputs": [f"t{i}"]},
            {"op": "Add", "inputs": [f"x{i}", f"t{i}"], "outputs": [f"x{i + 1}"]},
        ]
    return [
        {
            "name": "layers",
            "inputs": {"x0": {"shape": [16, width]}},
            "parameters": {f"w{i}": weights for i in range(count)},
            "graph": graph,
            "outputs": [f"x{count}"],
        }
    ]


def wide_layers(parameters: int, _: Path) -> list[Case]:
    return layers(8, round((parameters / 8) ** 0.5))


def many_layers(count: int, _: Path) -> list[Case]:
    return layers(count, 16)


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
    ("nodes", chain, 2_000),
    ("parameters", wide_layers, 500_000),
    ("parameters", wide_layers, 5_000_000),
    ("weight tensors", many_layers, 200),
    ("cases", many_cases, 1_000),
    ("training steps", training, 100),
    ("rows in the batch", classifier, 4_000),
]


def time_on(backend: str, path: Path, work: Path) -> Usage:
    """A runtime's own time is left out: how that grows is its own affair."""
    run = measure(gradgate(work, path, "-b", backend, "-j", "1"))
    if backend != "cpu":
        run.seconds -= sum(result["backend_seconds"] for result in results_in(work))
    return run


def measure_growth(work: Path, repeats: int) -> None:
    print_header("work", "backend", "the first", "ten times that", "time grows", "memory grows")
    for label, make, size in WORKS:
        paths = {amount: work / f"{make.__name__}-{amount}.yaml" for amount in (size, 10 * size)}
        for amount, path in paths.items():
            path.write_text(json.dumps(make(amount, work)))
        for backend in "cpu", "onnxruntime":
            runs = [time_on(backend, path, work) for _ in range(repeats) for path in paths.values()]
            small, large = median(runs[::2]), median(runs[1::2])
            growth = large.seconds / small.seconds
            print_row(
                f"{size:,} {label}",
                f"`{backend}`",
                small,
                large,
                f"{growth:.1f}{', missed' * (growth > 12)}",
                f"{large.mebibytes / small.mebibytes:.1f}",
            )
