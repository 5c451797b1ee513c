"""`python -m dagsmith` is the command line."""

from dagsmith.cli.process import launch

if __name__ == "__main__":
    launch()
