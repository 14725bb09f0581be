"""A class report: findings, then plots and tables, then the method."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from knownscore.analysis.concerns import LOW_CORRELATION
from knownscore.analysis.figures import TINY, ItemFigures, has_key
from knownscore.analysis.groups import MOST_PAIRED
from knownscore.analysis.report import Report
from knownscore.errors import and_list
from knownscore.pages import findings, plots, wording
from knownscore.pages.facts import Fact, class_facts, class_test
from knownscore.pages.findings import FAMILY_NAMES, Style, fixed, p_value
from knownscore.pages.report_first_page import for_the_board
from knownscore.render.document import (
    Block,
    Bullets,
    Document,
    Facts,
    Figure,
    Heading,
    Page,
    Table,
    Text,
)
from knownscore.render.line_breaks import needs_landscape
from knownscore.render.prose import prose

MEASURES = {"known": "Known", "formula_score": "Classical score"}
STATISTICS = {
    "mean": "mean",
    "median": "median",
    "sd": "standard deviation",
    "variance": "variance",
}
SYMBOLS = {"mu": "μ", "sigma": "σ", "a": "a", "b": "b"}
MOST_PLOTTED, MOST_CHOICE_COLUMNS = 21, 8
LONGEST_PLOT_LABEL = 44
NEARLY_NEVER = 1e-9


def report_document(report: Report, sources: list[Fact]) -> Document:
    style, scores = Style(report), report.scores
    if scores:
        test = class_test(scores)
        prior = f"{wording.prior_name(scores.settings)}."
        foot = wording.sentences(wording.MEANING, wording.BLANKS.get(scores.blanks or ""), prior)
    else:
        test = f"points out of {report.data['settings']['maximum']:g}"
        foot = "The points are described as they are, with no allowance for guessing."
    appendix = [*_summary(style), *_rates(style), *_shape(style), *_priors(style)]
    appendix += [*_item_plot(style), *_method(style, sources)]
    board = list(for_the_board(style))
    details = [*_other_findings(style), *_groups(style), *_differences(style), *_items(style)]
    # The details run on from the board's page, unless a wide table would turn it on its side.
    is_wide = any(needs_landscape(block) for block in details if isinstance(block, Table))
    pages = [Page(board), Page(details)] if is_wide else [Page(board + details)]
    pages.append(Page([Heading("Appendix: for a statistician"), *appendix], "Appendix"))
    name = wording.visible(report.record.origins["input"].name)
    return Document("Class report", f"{name} — {test}", foot, pages)


def _other_findings(style: Style) -> Iterator[Block]:
    parts = findings.group_differences, findings.certainty, findings.reliability, findings.guessing
    yield Heading("Other findings")
    yield Bullets([text for part in parts for text in part(style)])


def _summary(style: Style) -> Iterator[Block]:
    summary = style.data["summary"]
    yield Heading("Summary")
    yield Table(
        ["Figure", "Value", "Standard\nerror", f"{style.level} interval"],
        [
            [
                f"{MEASURES.get(measure, style.measure)}: {label}",
                style.number(figures[key]["value"]),
                style.number(figures[key]["se"]),
                style.interval(figures[key]),
            ]
            for measure, figures in summary.items()
            for key, label in STATISTICS.items()
        ],
        frozenset({0}),
        key=1,
        group=len(STATISTICS),
    )
    if style.data["examinees"] > 1:
        errors = [
            f"{style.number(figures['mean']['se_formula'])} "
            f"({MEASURES.get(name, style.measure).lower()})"
            for name, figures in summary.items()
        ]
        text = f"By the formula √(S²/N), the mean’s standard error is {and_list(errors)}."
        yield Text(text, small=True)


def _groups(style: Style) -> Iterator[Block]:
    if not (groups := style.data["groups"]):
        return
    head = [style.by, "Examinees", f"Average\n{style.compared}"]
    rows = [
        [wording.visible(g["name"]), f"{g['examinees']:,}", style.number(g["mean"])] for g in groups
    ]
    if groups[0]["pass_rate"]:
        head += ["Passed", "Share\npassed"]
        for row, group in zip(rows, groups, strict=True):
            passed = int((group["pass_rate"] or {})["a"]) - 1
            row += [f"{passed:,}", wording.percent(Fraction(passed, group["examinees"]))]
    yield Heading("Groups")
    yield Table(head, rows, frozenset({0}))


def _differences(style: Style) -> Iterator[Block]:
    if not (comparisons := style.data["comparisons"]):
        return
    rows, drawn = [], []
    for row, each in enumerate(comparisons, 1):
        name = f"{style.group(each['first'])} minus {style.group(each['second'])}"
        chances = p_value(each["p_value"]), p_value(each["p_adjusted"])
        rows.append([name, style.number(each["difference"]), style.interval(each), *chances])
        if each["low"] is not None and each["high"] is not None:
            drawn.append((_label(name, row), each["difference"], each["low"], each["high"]))
    yield Heading("Differences between groups")
    note = (
        f"A difference is in the average {style.compared}. If the two groups were alike, luck "
        "alone would give one this large with chance p. The adjusted p allows for the number of "
        "comparisons."
    )
    if any(group["examinees"] == 1 for group in style.data["groups"]):
        note += " A group of one isn’t tested."
    yield Text(note, small=True)
    head = ["Groups", "Difference", f"{style.level} interval", "p", "Adjusted p"]
    yield Table(head, rows, frozenset({0}))
    if 0 < len(drawn) <= MOST_PLOTTED:
        yield Figure(
            partial(plots.differences, drawn, f"Difference in the average {style.compared}"),
            f"Each difference with its {style.level} interval. One that crosses 0 may be chance.",
        )


def _rates(style: Style) -> Iterator[Block]:
    rows = []
    for group in style.data["groups"]:
        if rate := group["pass_rate"]:
            mean, low, high = (wording.percent(rate[part]) for part in ("mean", "low", "high"))
            best = "–"
            if rate["p_best"] is not None:
                # No outcome is certain, though a double may round to it.
                best = wording.percent(min(max(rate["p_best"], NEARLY_NEVER), 1 - NEARLY_NEVER))
            rows.append([wording.visible(group["name"]), mean, f"{low} to {high}", best])
    if not rows:
        return
    yield Heading("Pass rates")
    head = ["Estimated\npass rate", f"{style.level} interval", "Chance that its\nrate is the best"]
    yield Table([style.by, *head], rows, frozenset({0}))
    if any(best == "–" for *_, best in rows):
        note = f"The best is sought only among two or more groups of at least {TINY} examinees."
        yield Text(note, small=True)


def _label(text: str, row: int) -> str:
    """A name for a plot, or its row in the table if it is long or the plot's font lacks it."""
    return text if len(text) <= LONGEST_PLOT_LABEL and all(c < "ÿ" for c in text) else f"row {row}"


def _shape(style: Style) -> Iterator[Block]:
    report = style.report
    names = [(name := FAMILY_NAMES[fit.family])[0].upper() + name[1:] for fit in report.fits]
    curves = [
        (n, fit.probabilities()) for n, fit in zip(names, report.fits, strict=True) if fit.converged
    ]
    maximum = style.data["settings"]["maximum"]
    yield Heading("The shape of the scores")
    yield from findings.shape(style)
    yield Table(
        ["Distribution, best first", "Parameters (scale 0 to 1)", "Mean log-\nlikelihood"],
        [
            [
                name,
                ", ".join(f"{SYMBOLS[k]} = {fixed(v, 3)}" for k, v in fit.parameters.items())
                if fit.converged
                else "no finite best fit",
                fixed(fit.mean_log_likelihood, 4),
            ]
            for name, fit in zip(names, report.fits, strict=True)
        ],
        frozenset({0, 1}),
    )
    yield Figure(
        partial(plots.distribution, report.histogram, curves, maximum, style.measure),
        "The scores, under the counts that each fitted distribution expects."
        if curves
        else "The scores.",
    )


def _priors(style: Style) -> Iterator[Block]:
    if not style.report.scores:
        return
    yield Heading("A prior from this class")
    if not (priors := style.data["priors"]):
        yield Text(
            "No prior is fitted for a single examinee, for over 1,000 items, or where examinees "
            "skipped items in thousands of different ways."
        )
        return
    yield Text(
        "With a class’s own prior, a score depends on one’s classmates: the same number right "
        "would earn more in a strong class than in a weak one. Van der Ven chose the uniform prior "
        "for that reason. Use these for research or planning, and the uniform prior for grades."
    )
    rows = [
        [
            each["spec"],
            fixed(each["log_likelihood"], 2),
            "" if each["converged"] else "at the search’s bound",
        ]
        for each in priors
    ]
    width = 2 + any(row[2] for row in rows)
    yield Table(
        ["Prior, best first", "Log-likelihood", "Note"][:width],
        [row[:width] for row in rows],
        frozenset({0, 2}),
        key=None,
    )


def _items(style: Style) -> Iterator[Block]:
    if not (items := style.data["items"]):
        return
    ranks = {each["item"]: str(rank) for rank, each in enumerate(style.data["look_first"], 1)}
    yield Heading("Items")
    if version := next((name for item in items for name in item["versions"]), None):
        yield Text(
            "The versions are pooled. Items and choices are named as in version "
            f"{wording.visible(version)}."
        )
    luck = " ".join(findings.lucky_correlation(style))
    yield from prose("report_items.md.j2", items=items, is_any_listed=bool(ranks), luck=luck)
    yield _item_table(items, ranks)


def _item_plot(style: Style) -> Iterator[Block]:
    points = []
    for row, item in enumerate(style.data["items"], 1):
        if (correlation := item["item_total_correlation"]) is not None:
            is_named = correlation < LOW_CORRELATION
            name = _label(wording.visible(item["item"]), row) if is_named else ""
            points.append((name, item["share_right"], correlation, findings.has_doubtful_key(item)))
    if points:
        crosses = " A cross marks a key to check." if any(point[3] for point in points) else ""
        yield Heading("The items at a glance")
        yield Figure(
            partial(plots.items, points),
            "Each item’s share right, and its correlation with the score on the other items. "
            f"Those under {LOW_CORRELATION} are named if there is room.{crosses}",
        )


def _item_table(items: list[ItemFigures], ranks: dict[str, str]) -> Table:
    labels = list(dict.fromkeys(label for item in items for label in item["counts"]))
    in_columns = 0 < len(labels) <= MOST_CHOICE_COLUMNS and all(len(label) < 3 for label in labels)

    def counts(of: dict[str, int]) -> list[str]:
        if in_columns:
            return [f"{of[label]:,}" if label in of else "" for label in labels]
        return [wording.visible("; ".join(f"{label}:\xa0{count:,}" for label, count in of.items()))]

    rows = [
        [
            wording.visible(item["item"]),
            ranks.get(item["item"], ""),
            wording.percent(item["share_right"]),
            fixed(item["item_total_correlation"], 2),
            f"{item['blank']:,}",
            _key_cell(item),
            *counts(item["counts"]),
            fixed(item["effect_size"], 2),
            p_value(item["p_adjusted"]),
        ]
        for item in items
    ]
    head = [
        "Item",
        "Look\nfirst",
        "Share\nright",
        "Correlation",
        "Blank",
        "Key",
        *([f"Chose\n{labels[0]}", *labels[1:]] if in_columns else ["Chose"]),
        "Uneven",
        "p",
    ]
    width = len(head) if labels else 6 if has_key(items) else 5
    shown = [place for place in range(width) if ranks or place != 1]  # no empty "Look first"
    words = {0, 5} if in_columns else {0, 5, 6}
    return Table(
        [head[place] for place in shown],
        [[row[place] for place in shown] for row in rows],
        frozenset(at for at, place in enumerate(shown) if place in words),
        stressed=1 if ranks else None,
    )


def _key_cell(item: ItemFigures) -> str:
    doubts = [f"{item['suggested_key']}?"] if item["suggested_key"] else []
    for each in item["suspect_versions"]:
        if each["suggested_key"]:
            doubts.append(f"{each['suggested_key']}? in {each['version']}")
    return wording.visible(f"{item['key']} ({', '.join(doubts)})" if doubts else item["key"])


def _method(style: Style, sources: list[Fact]) -> Iterator[Block]:
    report, settings = style.report, style.data["settings"]
    is_paired, steps = len(style.data["groups"]) <= MOST_PAIRED, f"{report.fits[0].steps:,}"
    yield from prose(
        "report_method.md.j2",
        data=style.data,
        is_paired=is_paired,
        steps=steps,
        has_reliability=any(findings.reliability(style)),
    )
    # These two facts explain one examinee's score, and a report prints none.
    facts = class_facts(report.scores) if report.scores else []
    facts = [fact for fact in facts if fact[0] not in ("Interval", "Rounding")]
    draws = f"{settings['resamples']:,} resamples, seed {settings['seed']}"
    facts.append(("Intervals", f"{style.level}, from {draws}, NumPy {settings['numpy']}"))
    yield Heading("Settings")
    yield Facts(facts + sources)
