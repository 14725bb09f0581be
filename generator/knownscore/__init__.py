"""How many items of a multiple-choice test did an examinee know? Exact scores and tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from knownscore.errors import InputError
from knownscore.version import VERSION as __version__

if TYPE_CHECKING:
    from knownscore import stats
    from knownscore.analysis.report import Report, report
    from knownscore.model.lookup import Score, lookup
    from knownscore.output import save, show
    from knownscore.scoring.feedback import Feedback, feedback
    from knownscore.scoring.scores import Scores, score
    from knownscore.table.build import build_table
    from knownscore.table.plan import plan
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
    "Feedback": "scoring.feedback",
    "feedback": "scoring.feedback",
    "show": "output",
    "Report": "analysis.report",
    "Score": "model.lookup",
    "Scores": "scoring.scores",
    "build_table": "table.build",
    "load_table": "table.stored",
    "lookup": "model.lookup",
    "plan": "table.plan",
    "report": "analysis.report",
    "save": "output",
    "score": "scoring.scores",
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
