"""gradgate.run."""

import json
from pathlib import Path

import numpy as np
import pytest

import gradgate
from gradgate import UsageError

ROOT = Path(__file__).resolve().parents[2]
SCALED = "faulty:fault=scaled,op=Tanh"


class Negation:
    def supports(self, node):
        return node.op == "Neg"

    def forward(self, node, inputs):
        return -inputs[0]


class Magnitude(Negation):
    def forward(self, node, inputs):
        return -np.abs(inputs[0])


@pytest.fixture
def cases(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = Path("-my cases.yaml")
    path.write_text(
        "- {name: tanh, op: Tanh, dims: {n: 9}, inputs: {x: {shape: [n]}}}\n"
        "- {name: neg, op: Neg, inputs: {x: {shape: [9]}}}\n"
    )
    return path


def test_a_run_that_passes_is_true_and_writes_nothing(cases):
    results = gradgate.run(cases, backend="cpu")
    assert results and results.ok and not results.failures
    assert [report.ok for report in results] == [True, True]
    assert results["neg"] is results[1]
    assert list(results["tanh"].tensors) == ["output/y", "grad/x"]
    assert repr(results).startswith("<Results: 2 passed")
    assert list(Path().iterdir()) == [cases]


def test_a_failure_reads_as_on_the_console(cases):
    results = gradgate.run(cases, backend=SCALED)
    assert not results and results.exit_status == 1
    (report,) = results.failures
    assert report.culprit == "Tanh" and "1.001" in report.pattern
    assert str(report).startswith("FAIL tanh") and str(report) in repr(results)
    with pytest.raises(AssertionError, match="FAIL tanh"):
        results.assert_ok()


def test_options_select_and_multiply(cases):
    results = gradgate.run(
        [cases],
        backend=["cpu", "reference"],
        op="Tanh",
        dtype=["bfloat16", np.float64],
        seed=0,
        seeds=2,
        dims={"n": 4},
        gradients=False,
    )
    seen = {
        (r.data["backend"], r.data["seed"], *(t["type"] for t in r.data["tensors"]))
        for r in results
    }
    assert len(results) == 8
    assert seen == {
        (backend, seed, f"{dtype}[4]")
        for backend in ("cpu", "reference")
        for seed in (0, 1)
        for dtype in ("bfloat16", "float64")
    }
    with pytest.raises(KeyError, match="8 of the 8"):
        results["tanh"]


def test_tolerances_and_known_failures_apply(cases):
    assert gradgate.run(cases, backend=SCALED, rtol=0.01, atol=0, node_checks=False)
    assert gradgate.run(cases, backend="cpu", sample=64)[0].data["sampled"]["asked"] == 64
    Path("known.yaml").write_text("- {case: tanh, reason: planted}")
    results = gradgate.run(cases, backend=SCALED, expect="known.yaml")
    assert results and results["tanh"].status == "xfail"


def test_out_gets_the_reports_and_an_earlier_run_does_not_stand_in(cases):
    gradgate.run(cases, backend="cpu", cases="neg", out="report")
    assert len(json.loads(Path("report/results.json").read_text())["results"]) == 1
    assert Path("report/index.html").is_file()
    with pytest.raises(UsageError):
        gradgate.run(cases, backend="absent", out="report")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"backend": "absent"}, "no such backend"),
        ({"cases": "absent"}, "no case matches"),
        ({"cases": []}, "empty"),
        ({"dtype": "int8"}, "--dtype takes"),
        ({"options": ["--sede=1"]}, "--seed"),
    ],
)
def test_wrong_usage_raises(cases, options, message):
    with pytest.raises(UsageError, match=message):
        gradgate.run(cases, **options)


def test_missing_paths_raise():
    with pytest.raises(UsageError, match="absent.onnx"):
        gradgate.run("absent.onnx")
    with pytest.raises(UsageError, match="empty"):
        gradgate.run([])


def test_a_class_is_a_backend(cases):
    results = gradgate.run(cases, backend=Negation)
    assert results and [report.status for report in results] == ["unsupported", "pass"]
    assert not gradgate.run(cases, backend=Negation, fallback=False)
    assert gradgate.run(cases, backend=Magnitude)["neg"].culprit == "Neg"


def test_a_run_that_judged_nothing_is_false(cases):
    results = gradgate.run(cases, backend=Negation, cases="tanh")
    assert not results and results.exit_status == 2


def test_a_local_class_is_refused(cases):
    class Local(Negation):
        pass

    with pytest.raises(UsageError, match="top of a module"):
        gradgate.run(cases, backend=Local)


def test_listeners_hear_every_report(cases, monkeypatch):
    heard = []
    monkeypatch.setattr(gradgate.report, "listeners", [heard.append])
    assert list(gradgate.run(cases, backend="cpu")) == heard


def test_onnxruntime_is_that_of_this_interpreter():
    onnxruntime = pytest.importorskip("onnxruntime")
    try:
        results = gradgate.run(ROOT / "cases/models/cnn.onnx", backend="onnxruntime")
    except UsageError as error:
        if "header" not in str(error):
            raise
        pytest.skip(str(error))
    assert results
    assert results[0].data["backend_version"] == onnxruntime.__version__
