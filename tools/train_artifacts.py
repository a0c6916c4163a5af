#!/usr/bin/env python3
"""Trains with the files of `gradgate export --training` on ONNX Runtime, and prints each loss.

Usage: train_artifacts.py FOLDER STEPS LEARNING_RATE NAME=FILE.npy...
There is one file for each input of the model, and for `target`. Batches are their rows, in order.
"""

import json
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Tensors = dict[str, NDArray[Any]]


def read_checkpoint(path: Path) -> tuple[Tensors, dict[str, str]]:
    data = path.read_bytes()
    if zlib.crc32(data[:-4]) != int.from_bytes(data[-4:], "little"):
        sys.exit(f"{path} is damaged")
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    metadata = header.pop("__metadata__")
    types = {"F32": "<f4", "F64": "<f8", "U8": "u1"}
    tensors = {}
    for name, entry in header.items():
        first, end = entry["data_offsets"]
        elements = np.frombuffer(data[start + first : start + end], types[entry["dtype"]])
        tensors[name] = elements.reshape(entry["shape"])
    return tensors, metadata


def run(session: onnxruntime.InferenceSession, tensors: Tensors) -> list[NDArray[Any]]:
    """Feeds each input by its name, and stores each output under its own, less `next/`."""
    types = {"tensor(float)": np.float32, "tensor(double)": np.float64}
    feeds = {i.name: np.asarray(tensors[i.name], types.get(i.type)) for i in session.get_inputs()}
    results: list[NDArray[Any]] = session.run(None, feeds)
    for output, result in zip(session.get_outputs(), results, strict=True):
        tensors[output.name.removeprefix("next/")] = result
    return results


def main() -> None:
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    folder, steps, rate = Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
    data = {name: np.load(path) for name, path in (word.split("=", 1) for word in sys.argv[4:])}
    training = onnxruntime.InferenceSession(folder / "training_model.onnx")
    optimizer = onnxruntime.InferenceSession(folder / "optimizer_model.onnx")
    tensors, metadata = read_checkpoint(folder / "checkpoint")
    updates = max(parameter["updates"] for parameter in json.loads(metadata["parameters"]))
    batch = training.get_inputs()[0].shape[0]
    for step in range(steps):
        rows = np.arange(batch) + batch * (int(metadata["batches"]) + step)
        tensors |= {name: array.take(rows, axis=0, mode="wrap") for name, array in data.items()}
        print(run(training, tensors)[0].item())
        tensors |= {"learning_rate": np.array(rate), "count": np.array(updates + step + 1)}
        run(optimizer, tensors)


if __name__ == "__main__":
    main()
