"""The version of the package, and of the tables that it stores."""

VERSION = "0.5.0"
FORMAT_VERSION = 1
CITATION = (
    "A. H. G. S. van der Ven (1974), "
    "“A Bayesian formula score for the simple knowledge or random guessing model”"
)
