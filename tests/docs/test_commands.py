"""Follows the README and the manual: runs each page's commands in order, in a folder of its own.

Usage: test_commands.py GRADGATE [unittest's arguments, such as -k ci]

- Every line of an `sh` block must succeed, or end as its comment `# exits N` says. A block after
  `<!-- not run: REASON -->` is left out.
- A `yaml` or `c` block whose first line is a comment with a file's name becomes that file.
- A `text` block is output: the commands before it must have printed its lines, numbers aside.

The folder looks like a built checkout. The shipped cases are cut down to a few, to save time.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve().parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(<!-- not run: [^\n]+ -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FEW_CASES = ["ops/relu.yaml", "ops/softsign.yaml", "models/mnist.yaml"]


def make_checkout(folder):
    for name in FEW_CASES:
        (folder / "cases" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "cases" / name, folder / "cases" / name)
    shutil.copytree(ROOT / "tolerances", folder / "tolerances")
    for name in ("backends", "include", "tools"):
        (folder / name).symlink_to(ROOT / name)
    build = folder / "build"
    build.mkdir()
    shutil.copy(BUILD / "gradgate", build)
    for name in ("cases", "tolerances"):
        (build / name).symlink_to(folder / name)
    for name in ("plugins", "cmake_install.cmake"):
        (build / name).symlink_to(BUILD / name)
    (folder / "model.onnx").symlink_to(ROOT / "cases/models/cnn.onnx")
    (build / "my_backend.so").symlink_to(BUILD / "plugins/cpu.so")


def script_of(block):
    for line in block.replace("\\\n", " ").splitlines():
        expected = re.search(r"# exits (\d+)", line)
        yield f"{line}\n[ $? -eq {expected[1] if expected else 0} ] || exit 1\n"


def without_numbers(text):
    return " ".join(re.sub(r"-?\d[\d.,]*(e[-+]?\d+)?", "0", text).split())


class Manual(unittest.TestCase):
    def follow(self, page):
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        make_checkout(folder)
        script, shown = [], []
        for not_run, language, block in BLOCK.findall(page.read_text()):
            if not_run:
                continue
            if language == "sh":
                script += script_of(block)
            elif language == "text":
                shown += block.splitlines()
            elif named := re.match(r"(?:#|//) ([\w-]+\.\w+)\n", block):
                (folder / named[1]).write_text(block)
        environment = os.environ | {
            "HOME": str(folder),
            "PATH": f"{folder}/build:{os.environ['PATH']}",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "OMPI_MCA_oob_tcp_if_include": "lo",
            "OMPI_MCA_plm": "isolated",
        }
        if "mpirun" in "".join(script) and not shutil.which("mpirun"):
            self.skipTest("there is no mpirun")
        done = subprocess.run(
            ["sh", "-vc", "".join(script)],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        for line in shown:
            part = without_numbers(line.removesuffix("..."))
            self.assertIn(part, without_numbers(done.stdout), done.stdout)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                        plain = [re.sub(r"[^\w -]", "", title.lower()) for title in titles]
                        self.assertIn(anchor, [title.replace(" ", "-") for title in plain])


for page in PAGES:
    if "```sh" in page.read_text():
        name = f"test_{page.stem.lower().replace('-', '_')}"
        setattr(Manual, name, lambda self, page=page: self.follow(page))

if __name__ == "__main__":
    unittest.main()
