"""What goes into a spreadsheet: rows, and the facts that they all share."""

import pyarrow as pa

from knownscore.model.columns import SCORE_COLUMNS, Scorer
from knownscore.model.request import Request
from knownscore.model.settings import Settings
from knownscore.model.standards import Scale
from knownscore.pages import facts, wording
from knownscore.pages.facts import Fact
from knownscore.scoring.scores import Scores
from knownscore.table.build import decimal_field, tabulate


def table_workbook(request: Request) -> tuple[pa.Table, list[Fact]]:
    """A table's rows and facts. One test starts with the number right, as VLOOKUP wants."""
    settings, (exam, *others) = request.settings, request.exams
    scorer = None if others else Scorer(exam, settings)
    about = _columns(settings)
    dropped = ["known_rounded", "prior", "level"]
    if scorer is None:
        choices = f", Table!B:B, {exam.choices}" if exam.choices else ""
        formula = (
            f'=IF(B2="", "", SUMIFS(Table!E:E, Table!A:A, {exam.items}{choices}, Table!C:C, B2))'
        )
        use = f"for {wording.test_name(exam)}, with the number right in B2."
    else:
        dropped += ["n_items", "n_choices", "guess"]
        about.insert(0, ("Test", wording.test_name(exam)))
        formula = '=IF(B2="", "", VLOOKUP(B2, Table!A:B, 2, FALSE))'
        use = "with the number right in B2."
        if settings.has_verdicts:
            about.append(("Passing", wording.passing(scorer).whole))
    if settings.grades:
        dropped.append("grade_scale")
        about.append(("Grades", wording.grades(settings)))
    about.append(("To look a score up", f"Use {formula} {use}"))
    about += [*facts.settings_facts(settings, scorer), ("Blanks", wording.BLANKS["wrong"])]
    about.append(facts.MADE_BY)
    return _with_grades(tabulate(request, "decimals"), settings).drop_columns(dropped), about


def class_workbook(scores: Scores, sources: list[Fact]) -> tuple[pa.Table, list[Fact]]:
    """A class's rows, with the results beside the names, and what explains them."""
    rows = _with_grades(scores.rows.whole("decimals"), scores.settings)
    rows = scores.rows.only_kept(rows) if scores.kept else rows.select(_order(scores))
    about = _columns(scores.settings)
    if scores.originals:
        about.append(("passed_original, grade_original", "The best result under the earlier keys."))
    about = [(names, text) for names, text in about if {*names.split(", ")} & {*rows.column_names}]
    about += [
        ("Passing" if note.lead else "Grades", note.whole) for note in facts.verdict_notes(scores)
    ]
    if "known" in rows.column_names and (surprise := facts.under_the_standard(scores)):
        about.append(("Near the standard", surprise))
    return rows, [*about, *facts.class_facts(scores), *sources]


def _order(scores: Scores) -> list[str]:
    """Who it is, their results, the input's other columns, and last the answers."""
    roster, names = scores.sitting.roster, scores.rows.input_names
    # Where no heading says who is who, the first columns usually do.
    who = sorted({*roster.ids, *roster.names}) or roster.others[:2]
    rest = [place for place in (*roster.others, *sorted(roster.scores)) if place not in who]
    results = [n for n in scores.rows.our_names if n in SCORE_COLUMNS and n != "known_rounded"]
    results.sort(key=lambda name: name not in ("grade", "passed"))  # what a teacher came for
    return [*(names[place] for place in who), *results, *(names[place] for place in rest)]


def _columns(settings: Settings) -> list[Fact]:
    """What the columns mean whose names don't say it."""
    likely = f"It is at least {wording.level(settings)} likely that the examinee knew"
    about = [
        ("known", wording.MEANING),
        ("known_low, known_high", f"{likely} from known_low to known_high of these items."),
        ("formula_score", wording.CLASSICAL),
    ]
    if settings.has_verdicts:
        about.append(("p_meets_standard", "The chance that the examinee met the standard."))
    return about


def _with_grades(rows: pa.Table, settings: Settings) -> pa.Table:
    """The rows with a scale's grades as numbers, so that formulas can use them."""
    if not isinstance(settings.grades, Scale):
        return rows
    for name in ("grade", "grade_original"):
        if name in rows.column_names:
            field = decimal_field(name).with_type(rows[name].type)
            rows = rows.set_column(rows.column_names.index(name), field, rows[name])
    return rows
