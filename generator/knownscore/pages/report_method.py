"""The last section of a report: what a statistician needs to check it."""

from collections.abc import Iterator

from knownscore.analysis.groups import MOST_PAIRED
from knownscore.pages.document import Block, Facts, Heading, Text
from knownscore.pages.facts import class_facts, source_facts
from knownscore.pages.report_style import Style


def method(style: Style) -> Iterator[Block]:
    report, settings = style.report, style.data["settings"]
    yield Heading("Method and assumptions")
    yield from (Text(text, lead, small=True) for lead, text in _paragraphs(style))
    facts = class_facts(report.scores) if report.scores else [("Interval", style.level)]
    facts = [fact for fact in facts if fact[0] != "Rounding"]
    facts.append(("Bootstrap", f"{settings['resamples']:,} resamples, seed {settings['seed']}"))
    yield Heading("Settings")
    yield Facts(facts + source_facts(report.origins, report.account))


def _paragraphs(style: Style) -> Iterator[tuple[str, str]]:
    data = style.data
    if style.report.scores:
        yield (
            "The score.",
            "“Known” is E(K | X = x), the expected number of items known given the number right. "
            "It assumes that an item is known or not, that a known item is answered right, and "
            "that other items are guessed blindly. It never reorders examinees who attempted the "
            "same items. Its interval above is for the class’s average score, and doesn’t cover "
            "a failure of these assumptions.",
        )
    yield (
        "Intervals.",
        "The bootstrap treats the class as a sample of examinees like them. It assumes that they "
        "are independent and that the scores have no long tail. The mean and the log of the "
        "unbiased variance have bootstrap-t intervals; the median, and anything whose end would "
        "be infinite, has percentiles. Another seed moves the last digit a little.",
    )
    if data["groups"]:
        pairing = (
            "every pair" if len(data["groups"]) <= MOST_PAIRED else "each group against the rest"
        )
        rates = (
            " A pass rate is a Beta posterior from Beta(1, 1), and its chance of being best is its "
            "share under Thompson sampling."
        )
        yield (
            "Groups.",
            f"For {pairing}, both sizes are resampled from the two pooled, and each difference of "
            "means is divided by its Welch standard error. p is two-sided, and adjusted by Holm’s "
            "method." + rates * (data["passed"] is not None),
        )
    steps = style.report.fits[0].steps
    yield (
        "Shapes.",
        f"Maximum likelihood on M = {steps:,} steps, where score j stands for the interval from "
        "j/(M+1) to (j+1)/(M+1). A flat distribution has a mean log-likelihood of 0. Fits within "
        "2 of the best in total log-likelihood count as equal."
        + " A prior is fitted by the marginal likelihood of the numbers right."
        * bool(data["priors"]),
    )
    if data["items"]:
        yield (
            "Items.",
            "The wrong choices’ counts are tested against equal shares by χ², or by simulation "
            "where an expected count is under 5, with Holm’s adjustment at 0.05; w = √(χ²/wrong "
            "answers). A blank is not right, and not a wrong choice. A key is flagged where the "
            "abler examinees, or nearly all, prefer one wrong choice.",
        )
