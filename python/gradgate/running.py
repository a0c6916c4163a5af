"""`gradgate run`, called from Python."""

import importlib.util
import inspect
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from ctypes import POINTER, c_char_p, c_int, c_void_p
from pathlib import Path
from typing import TypeAlias, overload

from gradgate import _paths
from gradgate._library import UsageError, encode, function, require
from gradgate.report import Report, announce

PathName: TypeAlias = "os.PathLike[str] | str"
Backend: TypeAlias = "os.PathLike[str] | str | type"

_FAILURES = ("fail", "crash", "timeout", "xpass", "error")
_IN_PYTHON = ("python", "torch", "openvino", "tract", "opencv", "tinygrad")


class Results(Sequence[Report]):
    """A report for each case, backend, type and seed. `str()` gives what the console said.

    It is true if `gradgate run` exits with 0: something was judged, and nothing failed.
    """

    def __init__(self, reports: Iterable[Report], exit_status: int, text: str) -> None:
        self._reports = list(reports)
        self.exit_status = exit_status
        self._text = text

    @property
    def ok(self) -> bool:
        return self.exit_status == 0

    @property
    def failures(self) -> list[Report]:
        """Not those that are unsupported, skipped or expected to fail."""
        return [report for report in self if report.status in _FAILURES]

    def assert_ok(self) -> None:
        __tracebackhide__ = True
        if not self.ok:
            raise AssertionError(self._text)

    @overload
    def __getitem__(self, key: int | str) -> Report: ...

    @overload
    def __getitem__(self, key: slice) -> list[Report]: ...

    def __getitem__(self, key: int | str | slice) -> Report | list[Report]:
        """By position, or by the name of a case that has one result."""
        if not isinstance(key, str):
            return self._reports[key]
        found = [report for report in self if report.data["case"] == key]
        if len(found) != 1:
            raise KeyError(f"{len(found)} of the {len(self)} results are of the case {key!r}")
        return found[0]

    def __iter__(self) -> Iterator[Report]:
        return iter(self._reports)

    def __len__(self) -> int:
        return len(self._reports)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Results: {self._text.splitlines()[-1]}>" if self.ok else self._text


def _listed(value: object) -> list[object]:
    """An empty list is refused: with no option at all, the command would choose for itself."""
    if isinstance(value, str | type) or not isinstance(value, Iterable):
        return [] if value is None else [value]
    items = list(value)
    if not items:
        raise UsageError("a list of paths or of options is empty; leave it out for the default")
    return items


def _class_options(backend: type) -> str:
    """A worker loads it anew, from its file."""
    file = inspect.getsourcefile(backend) if backend.__module__ != "__main__" else None
    if file is None or backend.__qualname__ != backend.__name__:
        raise UsageError(
            f"{backend.__qualname__} must be defined at the top of a module that can be imported, "
            "since a backend runs in a process of its own"
        )
    in_package = "." in backend.__module__ or Path(file).name == "__init__.py"
    return f"module={backend.__module__ if in_package else file},class={backend.__name__}"


def _backend_text(backend: object) -> str:
    """What -b takes. Unless it says otherwise, it uses the packages of this interpreter."""
    text = f"python:{_class_options(backend)}" if isinstance(backend, type) else str(backend)
    name, _, options = text.partition(":")
    keys = [option.partition("=")[0] for option in options.split(",")]
    separator = "," if options else ":"
    if name in _IN_PYTHON and "python" not in keys:
        return f"{text}{separator}python={sys.executable}"
    package = importlib.util.find_spec(name) if name == "onnxruntime" else None
    if package and package.origin and "lib" not in keys:
        for library in Path(package.origin).parent.glob("capi/libonnxruntime.so*"):
            return f"{text}{separator}lib={library}"
    return text


def _words(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        if value is True:
            yield f"--{name}"
        elif value is not False:
            yield from (f"--{name}={item}" for item in _listed(value))


def _type_name(dtype: object) -> str:
    return str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")


def _report_of(result: object) -> Report:
    handle = c_void_p()
    read = function("result_from_json", c_int, c_char_p, POINTER(c_void_p))
    require(read(encode(json.dumps(result)), handle))
    return Report(handle.value or 0)


def _call(words: Sequence[str], folder: Path, is_kept: bool) -> Results:
    # A backend in Python can import what this process can.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    own_python = any(word.endswith(f",python={sys.executable}") for word in words)
    done = subprocess.run(
        [_paths.program(), "run", f"--out={folder}", *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=environment if own_python else None,
        check=False,
    )
    if "\nreport: " not in f"\n{done.stdout}":
        raise UsageError(done.stderr.strip() or f"gradgate ended with status {done.returncode}")
    results = json.loads((folder / "results.json").read_bytes())["results"]
    reports = [announce(_report_of(result)) for result in results]
    lines = [line for line in done.stdout.splitlines() if is_kept or str(folder) not in line]
    return Results(reports, done.returncode, "\n".join([done.stderr, *lines]).strip())


def run(
    *paths: "PathName | Iterable[PathName]",
    backend: "Backend | Iterable[Backend] | None" = None,
    cases: str | Iterable[str] | None = None,
    op: str | Iterable[str] | None = None,
    dtype: object = None,
    seed: int | None = None,
    seeds: int | None = None,
    dims: Mapping[str, int] | None = None,
    tolerances: "PathName | Iterable[PathName] | None" = None,
    rtol: float | None = None,
    atol: float | None = None,
    expect: "PathName | Iterable[PathName] | None" = None,
    gradients: bool = True,
    node_checks: bool = True,
    sample: int | None = None,
    fallback: bool = True,
    require_backward: str | Iterable[str] | None = None,
    deterministic: bool = False,
    fail_fast: bool = False,
    jobs: int | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    out: "PathName | None" = None,
    dump: "PathName | None" = None,
    options: Sequence[str] = (),
) -> Results:
    """Judges backends on YAML cases, recorded cases, .onnx files or folders of them.

    With no path it runs the shipped cases. The keywords are the options of `gradgate run`, and
    `options` has any others as words. A backend may also be an op-level class. Reports are
    written only if `out` names a folder. Wrong usage raises UsageError; a failure raises nothing.
    """
    named = [str(path) for group in paths for path in _listed(group)]
    words = _words(
        {
            "backend": list(map(_backend_text, _listed(backend))) or None,
            "case": cases,
            "op": op,
            "dtype": list(map(_type_name, _listed(dtype))) or None,
            "seed": seed,
            "seeds": seeds,
            "dim": [f"{name}={size}" for name, size in (dims or {}).items()] or None,
            "tolerances": tolerances or None,
            "rtol": rtol,
            "atol": atol,
            "expect": expect or None,
            "no-grad": not gradients,
            "no-node-checks": not node_checks,
            "sample": sample,
            "no-fallback": not fallback,
            "require-backward": require_backward or None,
            "deterministic": deterministic,
            "fail-fast": fail_fast,
            "jobs": jobs,
            "threads": threads,
            "timeout": timeout,
            "dump": dump,
        }
    )
    with tempfile.TemporaryDirectory(prefix="gradgate-") as scratch:
        folder = Path(out or scratch).absolute()
        return _call([*words, *options, "--", *named], folder, is_kept=bool(out))
