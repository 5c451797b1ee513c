"""`python -m dagsmith` is the command line."""

from dagsmith.cli.process import launch

launch()
