"""Verdicts on large models: sampled at a billion parameters, and whole below that."""

import sys
from pathlib import Path

from measure import (
    Usage,
    fetch,
    generate,
    gradgate,
    measure,
    median,
    model_case,
    print_header,
    print_row,
    results_in,
)

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FAULTY_NODE = "/model/model/layers.17/mlp/up_proj/MatMul"
FAULTS = {"times 1.02": "scaled,factor=1.02", "less its last tile": "gemm_last_tile_dropped"}


def sample_llama(work: Path, repeats: int) -> None:
    case = model_case(generate("llama", 22, work / "llama/llama.onnx"), batch=1, sequence=128)
    command = gradgate(work, case, "--sample", "4096", "--no-fallback", "--threads", "1")
    print_header("a Llama of 1.1 billion parameters, sampled", "the run", "outcome")
    runs, own = [], []
    for _ in range(repeats):
        runs.append(measure([*command, "-b", "cpu"]))
        own.append(Usage(results_in(work)[0]["backend_seconds"], 0))
    ratio = median(runs).seconds / median(own).seconds
    missed = ratio > 2 or median(runs).mebibytes > 12 * 1024
    outcome = f"passes, in {ratio:.2f} times the backend's own {median(own)}{', missed' * missed}"
    print_row("`cpu`", median(runs), outcome)
    for label, fault in FAULTS.items():
        for phase in "forward", "backward":
            backend = f"faulty:fault={fault},node={FAULTY_NODE},phase={phase}"
            run = measure([*command, "-b", backend], allowed=(1,))
            culprit = results_in(work)[0]["culprit"]
            if (culprit["node"], culprit["phase"]) != (FAULTY_NODE, phase):
                sys.exit(f"{backend} was blamed on {culprit}")
            print_row(f"one MatMul {label}, {phase}", run, "it is named")


def judge_whole_models(work: Path, _: int) -> None:
    smol = model_case(fetch(SMOL, work), batch=1, sequence=128)
    gpt2 = generate("gpt2", 26, work / "huge/gpt2.onnx")
    size = sum(file.stat().st_size for file in gpt2.parent.iterdir())
    models = [
        ("SmolLM2-135M-Instruct, 128 tokens, forward and backward", smol, []),
        (f"a GPT-2 of {size / 1e9:.2f} GB with external data, forward", gpt2, ["--no-grad"]),
    ]
    print_header("the whole verdict", "backend", "it passes in", "the backend's own time")
    for label, case, options in models:
        for backend in "cpu", "onnxruntime":
            run = measure(gradgate(work, case, "-b", backend, "--no-fallback", *options))
            print_row(label, f"`{backend}`", run, Usage(results_in(work)[0]["backend_seconds"], 0))
