"""Times gradgate against its peers, in alternation, and prints medians, ratios and peak memory."""

import argparse
import json
import os
import statistics
import sys
from pathlib import Path

import growth
import large_models
from measure import (
    BENCH,
    BUILD,
    MODELS,
    WORK,
    Command,
    Usage,
    alternate,
    fetch,
    gradgate,
    measure,
    median,
    model_case,
    print_header,
    print_row,
    results_in,
)

PEER: Command = [sys.executable, BENCH / "peer.py"]
BERT, RESNET = "google-bert/bert-base-uncased", "microsoft/resnet-50"
SQUARES = [(size, size, size) for size in (512, 1024, 2048)]
BERT_PRODUCTS = [(256, 768, 768), (256, 3072, 768), (256, 768, 3072), (768, 3072, 256)]
OPENBLAS_KERNELS = [("avx2", "Haswell"), ("avx2", "Zen"), ("avx512vl", "SkylakeX")]


def compare(work: str, peer: str, ours: Usage, theirs: Usage, most: float) -> None:
    """`most` is the target: our time over the peer's."""
    ratio = ours.seconds / theirs.seconds
    print_row(work, peer, ours, theirs, f"{ratio:.3g}", f"{most:.3g}{', missed' * (ratio > most)}")


def printed_seconds(runs: list[Usage]) -> Usage:
    return Usage(statistics.median(float(run.output) for run in runs), 0)


def openblas_kernels() -> list[str]:
    """Its own choice goes by the processor's name, and may be slower than one of these."""
    flags = Path("/proc/cpuinfo").read_text().split()
    return [kernel for flag, kernel in OPENBLAS_KERNELS if flag in flags] or [""]


def time_gemm(o: argparse.Namespace) -> None:
    for sizes in SQUARES + BERT_PRODUCTS:
        pairs = []
        for kernel in openblas_kernels():
            command: Command = ["env", f"OPENBLAS_CORETYPE={kernel}", BUILD / "bench/time_gemm"]
            words = measure([*command, o.threads, *map(str, sizes)]).output.split()
            ours, theirs = (Usage(statistics.median(map(float, words[k::2])), 0) for k in (0, 1))
            pairs.append((ours.seconds / theirs.seconds, kernel, ours, theirs))
        _, kernel, ours, theirs = max(pairs)
        compare(f"GEMM {' x '.join(map(str, sizes))}", f"OpenBLAS {kernel}", ours, theirs, 1.15)


def case_of(name: str, work: Path) -> Path:
    return model_case(fetch(name, work), batch=2, **({"sequence": 128} if name == BERT else {}))


def time_models(o: argparse.Namespace) -> None:
    for label, name in ("BERT-base", BERT), ("ResNet-50", RESNET):
        case = case_of(name, o.work)
        whole, peer, loaded = alternate(
            [
                gradgate(o.work, case, "-b", "reference", "--threads", o.threads),
                [*PEER, "float64", MODELS[name], name],
                [BUILD / "bench/time_reference", o.threads, case],
            ],
            o.repeats,
        )
        compare(f"{label}, whole process", "PyTorch float64", median(whole), median(peer), 1)
        ours, theirs = printed_seconds(loaded), printed_seconds(peer)
        compare(f"{label}, once loaded", "PyTorch float64", ours, theirs, 1.3)


def time_verdict(o: argparse.Namespace) -> None:
    command = gradgate(o.work, case_of(BERT, o.work), "-b", "cpu", "--threads", o.threads)
    for dtype, most in ("float32", 0.8), ("bfloat16", 1):
        ours, theirs = alternate(
            [[*command, "--dtype", dtype], [*PEER, "verdict", MODELS[BERT], BERT, dtype]], o.repeats
        )
        peer = f"PyTorch {dtype}, float64 and `assert_close`"
        compare(f"BERT-base in {dtype}, verdict on `cpu`", peer, median(ours), median(theirs), most)


def time_threads(o: argparse.Namespace) -> None:
    command = gradgate(o.work, case_of(BERT, o.work), "-b", "cpu")
    two, one = alternate([[*command, "--threads", count] for count in "21"], o.repeats)
    compare("that verdict, `--threads 2`", "`--threads 1`", median(two), median(one), 1 / 1.6)


def time_node_tests(o: argparse.Namespace) -> None:
    if not o.node_tests:
        measure([sys.executable, BENCH / "onnx_node_tests.py", "--write-only", "--work", o.work])
        o.node_tests = o.work / "node-tests"
    measure(gradgate(o.work, o.node_tests, "-b", "reference"), allowed=(0, 1, 2))
    tests = [o.node_tests / r["case"] for r in results_in(o.work) if r["status"] == "pass"]
    command = gradgate(o.work, *tests, "-b", "reference", "-j", "1")
    ours, theirs = alternate([command, [*PEER, "nodes", *tests]], o.repeats)
    compare(
        f"{len(tests):,} ONNX node tests", "`onnx.reference`", median(ours), median(theirs), 0.1
    )


def time_start(o: argparse.Namespace) -> None:
    case = o.work / "one.yaml"
    inputs = {"a": {"shape": [7, 33]}, "b": {"shape": [33, 5]}}
    case.write_text(json.dumps({"name": "one", "op": "Gemm", "inputs": inputs}))
    peer: Command = [sys.executable, "-c", "import torch"]
    ours, theirs = alternate([gradgate(o.work, case, "-b", "cpu"), peer], o.repeats)
    compare("one operator case on `cpu`", "`import torch`", median(ours), median(theirs), 1 / 30)


def time_jobs(o: argparse.Namespace) -> None:
    two, one = alternate([gradgate(o.work, "-b", "cpu", "-j", j) for j in "21"], o.repeats)
    compare("the shipped cases, `-j 2`", "`-j 1`", median(two), median(one), 1 / 1.7)


ROWS = {
    "gemm": time_gemm,
    "models": time_models,
    "verdict": time_verdict,
    "threads": time_threads,
    "node-tests": time_node_tests,
    "start": time_start,
    "jobs": time_jobs,
}
TABLES = {
    "growth": growth.measure_growth,
    "sampled": large_models.sample_llama,
    "large": large_models.judge_whole_models,
}


def parse_arguments() -> argparse.Namespace:
    parts = [*ROWS, *TABLES]
    parser = argparse.ArgumentParser(prog="bench/speed", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; or all")
    parser.add_argument("--threads", default="1", metavar="N", help="on both sides")
    parser.add_argument("--repeats", type=int, default=3, metavar="N")
    parser.add_argument("--work", type=Path, default=WORK, metavar="DIR", help="keeps the models")
    parser.add_argument(
        "--node-tests",
        type=Path,
        metavar="DIR",
        help="ONNX's node tests (default: those of the onnx package)",
    )
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    options.parts = options.parts or parts
    return options


def main() -> None:
    options = parse_arguments()
    options.work.mkdir(parents=True, exist_ok=True)
    for variable in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":
        os.environ.pop(variable, None)
    for variable in "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS":
        os.environ[variable] = options.threads
    kernels = measure([BUILD / "bench/time_gemm"]).output.strip()
    print(f"{kernels}. Threads: {options.threads}.")
    if set(options.parts) & set(ROWS):
        print_header("work", "peer", "gradgate", "the peer", "ratio of times", "at most")
    for part in options.parts:
        if part in ROWS:
            ROWS[part](options)
    for part in options.parts:
        if part in TABLES:
            TABLES[part](options.work, options.repeats)


if __name__ == "__main__":
    main()
