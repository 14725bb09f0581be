"""A class report: findings, then plots and tables, then the method."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from knownscore.analysis.figures import ItemFigures
from knownscore.analysis.groups import MOST_PAIRED
from knownscore.analysis.report import Report
from knownscore.pages import findings, plots, wording
from knownscore.pages.facts import class_facts, class_test, source_facts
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


def report_document(report: Report) -> Document:
    style, scores = Style(report), report.scores
    detail = (
        findings.certainty,
        findings.group_differences,
        findings.reliability,
        findings.guessing,
        findings.shape,
    )
    second: list[Block] = [
        Heading("Other findings"),
        Bullets([text for part in detail for text in part(style)]),
    ]
    appendix = [
        block for section in (_summary, _rates, _shape, _priors, method) for block in section(style)
    ]
    name = wording.visible(report.origins["input"].name)
    if scores:
        test = class_test(scores)
        foot = " ".join(
            filter(
                None,
                [
                    f"{wording.MEANING}, allowing for lucky guesses.",
                    wording.BLANKS.get(scores.blanks or ""),
                    f"{wording.prior_name(scores.settings)}.",
                ],
            )
        )
    else:
        test = f"points out of {report.data['settings']['maximum']:g}"
        foot = "The points are described as they are, with no allowance for guessing."
    pages = [
        Page(list(for_the_board(style))),
        Page([*second, *_groups(style), *_items(style)]),
        Page([Heading("Appendix: for a statistician"), *appendix], "Appendix"),
    ]
    return Document("Class report", f"{name} — {test}", foot, pages)


def _summary(style: Style) -> Iterator[Block]:
    summary = style.data["summary"]
    yield Heading("Summary")
    yield Table(
        ["", "", "Value", "Standard\nerror", f"{style.level} interval"],
        [
            [
                MEASURES.get(measure, style.measure) if key == "mean" else "",
                label,
                style.number(figures[key]["value"]),
                style.number(figures[key]["se"]),
                style.interval(figures[key]),
            ]
            for measure, figures in summary.items()
            for key, label in STATISTICS.items()
        ],
        frozenset({0, 1}),
        group=len(STATISTICS),
    )
    if style.data["examinees"] > 1:
        errors = [
            f"{style.number(figures['mean']['se_formula'])} "
            f"({MEASURES.get(name, style.measure).lower()})"
            for name, figures in summary.items()
        ]
        text = f"By the formula √(S²/N), the mean’s standard error is {wording.and_list(errors)}."
        yield Text(text, small=True)


def _groups(style: Style) -> Iterator[Block]:
    groups, comparisons = style.data["groups"], style.data["comparisons"]
    if not groups:
        return
    yield Heading("Groups")
    head = [wording.visible(style.data["settings"]["by"]), "Examinees", f"Mean\n{style.compared}"]
    rows = [
        [wording.visible(g["name"]), f"{g['examinees']:,}", style.number(g["mean"])] for g in groups
    ]
    if groups[0]["pass_rate"]:
        head += ["Passed", "Share"]
        for row, group in zip(rows, groups, strict=True):
            passed = int((group["pass_rate"] or {})["a"]) - 1
            row += [f"{passed:,}", wording.percent(Fraction(passed, group["examinees"]))]
    yield Table(head, rows, frozenset({0}))
    if comparisons:
        rows = [
            [
                wording.visible(each["first"]),
                wording.visible(each["second"]),
                style.number(each["difference"]),
                style.interval(each),
                p_value(each["p_value"]),
                p_value(each["p_adjusted"]),
            ]
            for each in comparisons
        ]
        head = [
            "First",
            "Second",
            f"Difference in\n{style.compared}",
            f"{style.level} interval",
            "p",
            "Adjusted p",
        ]
        yield Table(head, rows, frozenset({0, 1}), key=2)
    drawn = [
        (
            _label(f"{style.group(c['first'])} vs {style.group(c['second'])}", row),
            c["difference"],
            c["low"],
            c["high"],
        )
        for row, c in enumerate(comparisons, 1)
        if c["low"] is not None and c["high"] is not None
    ]
    if 0 < len(drawn) <= MOST_PLOTTED:
        label = f"Mean {style.compared}: the first group minus the second"
        caption = (
            f"Each difference with its {style.level} interval. One that crosses 0 may be chance."
        )
        yield Figure(partial(plots.differences, drawn, label), caption)
    notes = [
        "Groups that weren’t assigned at random may differ in many ways, so a difference between "
        "them shows no cause."
    ]
    if comparisons[1:]:
        notes.append(
            "An interval and its p are for one comparison alone; the adjusted p allows for "
            "making several."
        )
    if any(group["examinees"] == 1 for group in groups):
        notes.append("A group of one isn’t tested.")
    yield Text(" ".join(notes), small=True)


def _rates(style: Style) -> Iterator[Block]:
    groups, rows = style.data["groups"], []
    for group in groups:
        if rate := group["pass_rate"]:
            mean, low, high = (wording.percent(rate[part]) for part in ("mean", "low", "high"))
            # Among several groups no outcome is certain, though a double may round to it.
            best = wording.percent(min(max(rate["p_best"], 1e-9), 1 - 1e-9) if groups[1:] else 1)
            rows.append([wording.visible(group["name"]), mean, f"{low} to {high}", best])
    if rows:
        yield Heading("Pass rates")
        by = wording.visible(style.data["settings"]["by"])
        yield Table(
            [
                by,
                "Estimated\npass rate",
                f"{style.level} interval",
                "Chance that its\nrate is the best",
            ],
            rows,
            frozenset({0}),
        )


def _label(text: str, row: int) -> str:
    """A plot's font draws little beyond Latin-1; the table has the name in full."""
    return text if len(text) <= 44 and all(c < "ÿ" for c in text) else f"row {row}"


def _shape(style: Style) -> Iterator[Block]:
    report = style.report
    names = [(name := FAMILY_NAMES[fit.family])[0].upper() + name[1:] for fit in report.fits]
    curves = [
        (n, fit.probabilities()) for n, fit in zip(names, report.fits, strict=True) if fit.converged
    ]
    maximum = style.data["settings"]["maximum"]
    yield Heading("The shape of the scores")
    yield Figure(
        partial(plots.distribution, report.histogram, curves, maximum, style.measure),
        "The scores, under the counts that each fitted distribution expects."
        if curves
        else "The scores.",
    )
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
            f"--prior {each['spec']}",
            fixed(each["log_likelihood"], 2),
            "" if each["converged"] else "at the search’s bound",
        ]
        for each in priors
    ]
    width = 2 + any(row[2] for row in rows)
    yield Table(
        ["Best first", "Log-likelihood", "Note"][:width],
        [row[:width] for row in rows],
        frozenset({0, 2}),
        key=None,
    )


def _items(style: Style) -> Iterator[Block]:
    if not (items := style.data["items"]):
        return
    yield Heading("Items")
    points = [
        (
            _label(wording.visible(item["item"]), row)
            if item["item_total_correlation"] < 0.15
            else "",
            item["share_right"],
            item["item_total_correlation"],
            bool(item["suggested_key"]),
        )
        for row, item in enumerate(items, 1)
        if item["item_total_correlation"] is not None
    ]
    if points:
        yield Figure(
            partial(plots.items, points),
            "Each item’s share right, and its correlation with the score on the other items. "
            "Those under 0.15 are named if there is room; a cross marks a key to check.",
        )
    ranks = {each["item"]: str(rank) for rank, each in enumerate(style.data["look_first"], 1)}
    yield _item_table(items, ranks)
    untested = sum(item["p_value"] is None for item in items)
    if version := next((name for item in items for name in item["versions"]), None):
        yield Text(
            "The versions are pooled. Items and choices are named as in version "
            f"{wording.visible(version)}."
        )
    yield from prose(
        "report_items.md.j2", has_choices=any(item["counts"] for item in items), untested=untested
    )


def _item_table(items: list[ItemFigures], ranks: dict[str, str]) -> Table:
    labels = list(dict.fromkeys(label for item in items for label in item["counts"]))
    in_columns = len(labels) <= MOST_CHOICE_COLUMNS and all(len(label) < 3 for label in labels)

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
            wording.visible(
                item["key"] + (f" ({item['suggested_key']}?)" if item["suggested_key"] else "")
            ),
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
        *(labels if in_columns else ["Choices"]),
        "Uneven\nw",
        "Adj.\np",
    ]
    width = len(head) if labels else 6 if any(item["key"] for item in items) else 5
    words = frozenset({0, 5} if in_columns else {0, 5, 6})
    return Table(head[:width], [row[:width] for row in rows], words, stressed=1)


def method(style: Style) -> Iterator[Block]:
    report, settings = style.report, style.data["settings"]
    is_paired, steps = len(style.data["groups"]) <= MOST_PAIRED, f"{report.fits[0].steps:,}"
    yield from prose("report_method.md.j2", data=style.data, is_paired=is_paired, steps=steps)
    facts = class_facts(report.scores) if report.scores else [("Interval", style.level)]
    facts = [fact for fact in facts if fact[0] != "Rounding"]
    facts.append(
        (
            "Bootstrap",
            f"{settings['resamples']:,} resamples, seed {settings['seed']}, NumPy "
            f"{settings['numpy']}",
        )
    )
    yield Heading("Settings")
    yield Facts(facts + source_facts(report.origins, report.account))
