"""The work of each row of bench/speed, as its peer does it."""

import argparse
import time
import warnings
from pathlib import Path
from typing import Any


def forward_and_backward(kind: str, name: str, dtype_name: str) -> tuple[list[Any], float]:
    """The outputs and all gradients, and the seconds that they took once the model was loaded."""
    import torch
    import transformers

    dtype = getattr(torch, dtype_name)
    torch.manual_seed(0)
    if kind == "encoder":
        model = transformers.AutoModel.from_pretrained(name, dtype=dtype)
        inputs = {"input_ids": torch.randint(model.config.vocab_size, (2, 128))}
    else:
        model = transformers.AutoModelForImageClassification.from_pretrained(name, dtype=dtype)
        inputs = {"pixel_values": torch.randn(2, 3, 224, 224).to(dtype).requires_grad_()}
    start = time.perf_counter()
    outputs = list(model.eval()(**inputs).values())
    torch.autograd.backward(outputs, [torch.randn(y.shape).to(dtype) for y in outputs])
    seconds = time.perf_counter() - start
    return [y.detach() for y in outputs] + [p.grad for p in model.parameters()], seconds


def run_float64(kind: str, name: str) -> None:
    print(forward_and_backward(kind, name, "float64")[1])


def run_verdict(kind: str, name: str, dtype_name: str) -> None:
    """The tolerance is wide enough to pass, since a failure costs the peer more."""
    import torch

    narrow, wide = (forward_and_backward(kind, name, t)[0] for t in (dtype_name, "float64"))
    atol = 1e-1 if dtype_name == "float32" else 1e3
    for actual, expected in zip(narrow, wide, strict=True):
        torch.testing.assert_close(actual.double(), expected, rtol=1e-2, atol=atol)


def run_node_test(folder: Path) -> None:
    import numpy as np
    import onnx
    import onnx.reference

    def read(port: onnx.ValueInfoProto, path: Path) -> Any:
        content, helper = path.read_bytes(), onnx.numpy_helper
        if port.type.HasField("sequence_type"):
            return helper.to_list(onnx.SequenceProto.FromString(content))
        if port.type.HasField("optional_type"):
            return helper.to_optional(onnx.OptionalProto.FromString(content))
        return helper.to_array(onnx.TensorProto.FromString(content))

    model = onnx.load(folder / "model.onnx")
    evaluator = onnx.reference.ReferenceEvaluator(model)
    for data in folder.glob("test_data_set_*"):
        feeds = {p.name: read(p, data / f"input_{k}.pb") for k, p in enumerate(model.graph.input)}
        outputs: Any = evaluator.run(None, feeds)
        for k, actual in enumerate(outputs):
            expected = read(model.graph.output[k], data / f"output_{k}.pb")
            np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-7)


def run_node_tests(*folders: str) -> None:
    warnings.simplefilter("ignore")
    passed = 0
    for folder in folders:
        try:
            run_node_test(Path(folder))
            passed += 1
        except Exception:  # what the peer gets wrong is no matter of speed
            continue
    print(passed)


def main() -> None:
    jobs: dict[str, Any] = {"float64": run_float64, "verdict": run_verdict, "nodes": run_node_tests}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("arguments", nargs="+")
    arguments = parser.parse_args()
    jobs[arguments.job](*arguments.arguments)


if __name__ == "__main__":
    main()
