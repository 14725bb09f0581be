"""How many items of a multiple-choice test did an examinee know? Exact scores and tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from knownscore.errors import InputError
from knownscore.version import VERSION as __version__

if TYPE_CHECKING:
    from knownscore import stats
    from knownscore.analysis.report import Report
    from knownscore.model.lookup import Score
    from knownscore.output import save, show
    from knownscore.public import build_table, feedback, lookup, plan, report, score
    from knownscore.scoring.feedback import Feedback
    from knownscore.scoring.scores import Scores
    from knownscore.table.stored import load_table
    from knownscore.table.verify import verify

__all__ = [
    "Feedback",
    "InputError",
    "Report",
    "Score",
    "Scores",
    "__version__",
    "build_table",
    "feedback",
    "load_table",
    "lookup",
    "plan",
    "report",
    "save",
    "score",
    "show",
    "stats",
    "verify",
]

# Imported on first use, so that a look-up never waits for Arrow or SciPy.
_HOMES = {
    **dict.fromkeys(("build_table", "feedback", "lookup", "plan", "report", "score"), "public"),
    **dict.fromkeys(("save", "show"), "output"),
    "Feedback": "scoring.feedback",
    "Report": "analysis.report",
    "Score": "model.lookup",
    "Scores": "scoring.scores",
    "load_table": "table.stored",
    "verify": "table.verify",
}


def __getattr__(name: str) -> Any:
    if name == "stats":
        return import_module("knownscore.stats")
    if name in _HOMES:
        return getattr(import_module(f"knownscore.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'knownscore' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
