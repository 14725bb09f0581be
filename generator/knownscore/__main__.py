"""`python -m knownscore`."""

from knownscore.cli.main import run

run()
