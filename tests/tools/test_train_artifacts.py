"""Holds exported artifacts to ONNX's checker, and trains with them on stock ONNX Runtime.

Usage: test_train_artifacts.py GRADGATE [unittest's arguments]. Exits with 77 without a package.
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "tools"))
try:
    import numpy as np
    import onnx
    import onnxruntime
    from train_artifacts import read_checkpoint, run
except ModuleNotFoundError as error:
    print(f"skipped: {sys.executable} has no {error.name}")
    sys.exit(77)

GRADGATE = str(Path(sys.argv.pop(1)).resolve())
STEPS = 6
HEAD = ["bert.pooler.dense.*", "linear*"]


class BertArtifacts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        random = np.random.default_rng(0)
        self.data = {
            "input_ids": random.integers(0, 100, (12, 16)),
            "attention_mask": (np.arange(16) < random.integers(8, 17, (12, 1))).astype(np.int64),
            "token_type_ids": random.integers(0, 2, (12, 16)),
        }
        self.model = str(ROOT / "cases/models/bert_head.onnx")
        logits = onnxruntime.InferenceSession(self.model).run(None, self.data)[0]
        self.target = random.integers(0, 2, logits.shape).astype(np.float32)
        for name, array in (self.data | {"target": self.target}).items():
            np.save(self.folder / f"{name}.npy", array)

    def call(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def write_case(self, selection, **train):
        case = {
            "name": "bert",
            "model": self.model,
            "inputs": {name: {"file": f"{name}.npy"} for name in self.data},
            "loss": {"type": "bce_with_logits", "target": {"file": "target.npy"}},
            "train": {"steps": STEPS, "batch": 4} | train,
        }
        (self.folder / "bert.yaml").write_text(json.dumps(case | selection))

    def reference_losses(self):
        self.call(GRADGATE, "run", "bert.yaml", "-b", "reference", "--out", "report")
        report = json.loads((self.folder / "report/results.json").read_text())
        return report["results"][0]["training"]["loss"]

    def assert_trains_alike(self, rate):
        self.call(GRADGATE, "export", "bert.yaml", "--training", "--out", "out")
        for name in ("training", "eval", "optimizer"):
            model = onnx.load(self.folder / f"out/{name}_model.onnx")
            onnx.checker.check_model(model, full_check=True)
            self.assertEqual({node.domain for node in model.graph.node}, {""})
        files = [f"{name}={name}.npy" for name in [*self.data, "target"]]
        script = ROOT / "tools/train_artifacts.py"
        printed = self.call(sys.executable, script, "out", str(STEPS), str(rate), *files)
        losses = [float(line) for line in printed.split()]
        np.testing.assert_allclose(losses, self.reference_losses(), rtol=1e-5)

    def test_the_head_trains_to_the_same_losses(self):
        self.write_case({"requires_grad": HEAD}, optimizer={"type": "adamw", "lr": 0.01})
        self.assert_trains_alike(0.01)
        outputs = onnx.load(self.folder / "out/training_model.onnx").graph.output
        for output in outputs[1:]:
            self.assertRegex(output.name, r"^grad/(bert\.pooler\.dense\.|linear)")

    def test_the_body_trains_with_momentum_and_clipping(self):
        optimizer = {"type": "sgd", "lr": 0.5, "momentum": 0.9, "weight_decay": 0.01}
        self.write_case({"frozen": ["linear*"]}, optimizer=optimizer, clip_norm=0.01)
        self.assert_trains_alike(0.5)

    def test_the_inference_model_has_the_trained_weights_and_takes_any_batch(self):
        optimizer = {"type": "adam", "lr": 0.01}
        self.write_case({"requires_grad": HEAD}, optimizer=optimizer, checkpoint={"every": STEPS})
        self.reference_losses()
        (checkpoint,) = (self.folder / "report").rglob("*.safetensors")
        name = onnx.load(self.model).graph.output[0].name
        export = [GRADGATE, "export", "bert.yaml", "--checkpoint", checkpoint, "--out", "out"]
        self.call(*export, "--inference", "--output", name)
        self.call(*export, "--training")
        path = self.folder / "out/inference_model.onnx"
        onnx.checker.check_model(path, full_check=True)
        (logits,) = onnxruntime.InferenceSession(path).run(None, self.data)

        tensors, metadata = read_checkpoint(self.folder / "out/checkpoint")
        self.assertEqual(metadata["step"], str(STEPS))
        tensors |= {key: rows[:4] for key, rows in (self.data | {"target": self.target}).items()}
        run(onnxruntime.InferenceSession(self.folder / "out/eval_model.onnx"), tensors)
        np.testing.assert_allclose(logits[:4], tensors[name], rtol=1e-4, atol=1e-5)
        before = onnxruntime.InferenceSession(self.model).run([name], self.data)[0]
        self.assertGreater(np.abs(logits - before).max(), 1e-2)


if __name__ == "__main__":
    unittest.main()
