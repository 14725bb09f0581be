"""The parts of a class report, for any numbers."""

from knownscore.stats.comparison import Comparison, compare, holm
from knownscore.stats.fits import Fit, fit_distributions
from knownscore.stats.intervals import Bootstrap, bootstrap, summarise
from knownscore.stats.rates import Beta, chance_best, thompson

__all__ = [
    "Beta",
    "Bootstrap",
    "Comparison",
    "Fit",
    "bootstrap",
    "chance_best",
    "compare",
    "fit_distributions",
    "holm",
    "summarise",
    "thompson",
]
