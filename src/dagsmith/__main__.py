"""`python -m dagsmith` is the command line."""

import sys

from dagsmith.cli.main import main

sys.exit(main())
