"""A backend ran exactly the operators that judged.cmake gives it, over all the shipped cases.

Where it has a backward kernel of its own, that was judged in both half types.

Usage: test_operators.py "OPERATOR..." REPORT_FOLDER...
"""

import json
import sys
from pathlib import Path

listed = set(sys.argv[1].split())
judged = [
    result
    for folder in sys.argv[2:]
    for result in json.loads(Path(folder, "results.json").read_text())["results"]
    if result["status"] in ("pass", "xfail")
]
ran = {operator for result in judged for operator in result.get("forward", [])}
own = {
    (operator, result["dtype"])
    for result in judged
    for operator, source in result.get("backward", {}).items()
    if source == "own"
}
lacking = {(operator, half) for operator, _ in own for half in ("float16", "bfloat16")} - own
for operator, half in sorted(lacking):
    print(f"the backward kernel of {operator} was not judged in {half}")
for operator in sorted(listed - ran):
    print(f"{operator} is in tests/backends/judged.cmake, but no case judged it")
for operator in sorted(ran - listed):
    print(f"{operator} was judged: add it to tests/backends/judged.cmake")
sys.exit(listed != ran or bool(lacking))
