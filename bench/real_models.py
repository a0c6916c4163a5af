"""Judges the cpu backend on real models, each run bare, with gradients and with no fallback.

Prints a row for each, and exits with 1 unless all pass.
"""

import argparse
import fnmatch
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parent
MODELS = {
    "Xenova/all-MiniLM-L6-v2": "published",
    "google-bert/bert-base-uncased": "encoder",
    "openai-community/gpt2": "decoder",
    "microsoft/resnet-50": "classifier",
}
COLUMNS = [
    "model",
    "status",
    "gradients",
    "branches followed",
    "allowance used",
    "node bound used",
    "seconds",
    "peak MiB",
]


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def fetch(name: str, work: Path) -> Path:
    """In a process of its own, or the memory of PyTorch would count as gradgate's."""
    path = work / f"{name.split('/')[1]}.onnx"
    if not path.exists():
        command = [sys.executable, str(BENCH / "fetch_model.py"), MODELS[name], name, str(path)]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return path


def judge(name: str, model: Path, work: Path, options: list[str]) -> bool:
    """Prints the model's row, and says whether it passed."""
    report = work / f"{model.stem}-report"
    results = report / "results.json"
    results.unlink(missing_ok=True)
    command = [str(BENCH.parent / "build/gradgate"), "run", str(model), "-b", "cpu"]
    command += ["--no-fallback", "--out", str(report), *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
    if not results.exists():
        print_row([name, f"no result: exit status {process.returncode}"])
        return False
    for result in json.loads(results.read_text())["results"]:
        gradients = sum(tensor["name"].startswith("grad/") for tensor in result["tensors"])
        print_row(
            [name, result["status"], str(gradients), str(result["branches_followed"])]
            + [f"{result[key]:.2g}" if key in result else "" for key in ("used", "node_used")]
            + [f"{result['seconds']:.1f}", str(usage.ru_maxrss // 1024)]
        )
        if result["status"] != "pass":
            print(f"{name}: {result['message']}", file=sys.stderr)
    return process.returncode == 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/real-models", description=__doc__)
    parser.add_argument(
        "light",
        type=Path,
        nargs="?",
        help="the folder `light` of ONNX's backend tests, whose CNNs are run too",
    )
    parser.add_argument("-k", default="*", metavar="GLOB", help="only models whose name matches")
    parser.add_argument("--seeds", default="1", metavar="N", help="runs of each model")
    parser.add_argument("--threads", default="1", metavar="N")
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir()) / "gradgate-real-models",
        metavar="DIR",
        help="keeps the models between runs, and the reports (default: %(default)s)",
    )
    arguments = parser.parse_args()
    if arguments.light and not any(arguments.light.glob("*.onnx")):
        parser.error(f"{arguments.light} holds no .onnx file")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    light = {path.stem: path for path in arguments.light.glob("*.onnx")} if arguments.light else {}
    names = fnmatch.filter([*MODELS, *sorted(light)], arguments.k)
    if not names:
        sys.exit(f"no model matches {arguments.k!r}")
    arguments.work.mkdir(parents=True, exist_ok=True)
    options = ["--seeds", arguments.seeds, "--threads", arguments.threads]
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    passed = [
        judge(name, light.get(name) or fetch(name, arguments.work), arguments.work, options)
        for name in names
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
