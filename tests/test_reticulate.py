import subprocess
import sys
from pathlib import Path

# reticulate 1.46 swaps in a function that lacks the keyword of a lazily imported submodule.
AS_IN_R = """
import importlib._bootstrap as machinery, sys
original = machinery._find_and_load
machinery._find_and_load = lambda name, importer: original(name, importer)

import dagsmith
for name in (*dagsmith.__all__, "__version__"):
    getattr(dagsmith, name)
result = dagsmith.learn(sys.argv[1], algorithm="hc")
for suffix in ("json", "html", "png", "graphml"):
    dagsmith.write(result, f"result.{suffix}")
dagsmith.write(dagsmith.fit(result), "network.bif")
print(*dagsmith.read_network("network.bif").query("A").marginals)
"""


def test_the_library_works_under_the_import_hook_of_reticulate(tmp_path):
    table = Path(__file__).parent / "cases/c00_data.csv"
    done = subprocess.run(
        [sys.executable, "-c", AS_IN_R, table], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "A\n", done.stderr
