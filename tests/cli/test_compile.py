import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).parents[1] / "cases"
JOBS = """
import sys, dagsmith
from dagsmith.runtime.clock import on_compiling
with on_compiling(lambda: print("compiled")):
    for table in sys.argv[1:]:
        for algorithm in ("auto", "astar", "tabu", "pc"):
            dagsmith.fit(dagsmith.learn(table, algorithm=algorithm)).query()
print("done")
"""


def test_a_new_process_has_nothing_left_to_compile(run_json):
    assert any(Path(run_json("compile", "--processes", 1)["folder"]).iterdir())
    tables = [CASES / "c00_data.csv", CASES / "t14_units.csv"]
    done = subprocess.run([sys.executable, "-c", JOBS, *tables], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("done\n", "")
