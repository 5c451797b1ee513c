"""Set dagsmith up in .venv, then try it or test it. Needs nothing but Python.

python bootstrap.py demo    learn a network from examples/asia.csv
python bootstrap.py test    run the tests; further arguments go to pytest
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 15)

DEMO = ["dagsmith", "learn", "examples/asia.csv", "-o", "network.json", "-o", "network.png"]


def run_module(*arguments: str) -> None:
    code = subprocess.call([str(PYTHON), "-m", *arguments], cwd=ROOT)
    if code:
        sys.exit(code)


def install(requirement: str) -> None:
    if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    print(f"Installing into {ENVIRONMENT}", file=sys.stderr)
    run_module("pip", "install", "--quiet", "--disable-pip-version-check", "-e", requirement)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=["demo", "test"])
    parser.add_argument("more", nargs=argparse.REMAINDER, help="passed on to the task")
    options = parser.parse_args()
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("dagsmith needs Python {}.{} or later".format(*OLDEST_PYTHON))
    if options.task == "demo":
        install(".")
        run_module(*DEMO, *options.more)
        print(f"\nWrote network.json and network.png in {ROOT}")
    else:
        install(".[test]")
        run_module("pytest", *options.more)


if __name__ == "__main__":
    main()
