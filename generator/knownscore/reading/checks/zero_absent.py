"""`zero-absent`: zeros that other cells show to be absences."""

from collections.abc import Iterator

from knownscore.errors import InputError, listing
from knownscore.reading.cells import markers
from knownscore.reading.checks.reading import Reading
from knownscore.reading.layout import Kind
from knownscore.reading.zeros import Zeros

USUAL_ITEMS = 10  # taken for the length where each row has its own


def zero_absent(reading: Reading) -> Iterator[InputError]:
    roster, sheet, column = reading.roster, reading.roster.sheet, reading.column
    if column:
        zeros = column.zeros
    elif reading.sitting and roster.layout.kind is Kind.marks:
        zeros = Zeros(roster, reading.sitting.scored, reading.sitting.parts[0].right == 0)
    else:
        return
    if not len(zeros.rows):
        return
    unanswered = zeros.unanswered(reading.items or USUAL_ITEMS) if column else ()
    found = dict.fromkeys(unanswered, "no answers")
    sure = set(found)
    for at, remark, says_away in zeros.remarked(markers(reading.options.get("absent", ()))):
        found[at] = remark
        if says_away:
            sure.add(at)
    if not found:
        return
    advice = "Clear the score of everyone who didn't sit the test"
    if column and len(sure) == len(zeros.rows) and not zeros.may_be_real:
        advice += ", or add --absent 0, since every 0 is like that"
    elif column:
        advice += ". If nobody who sat it has 0, you can give 0 to --absent instead"
    rows = {int(sheet.rows[zeros.rows[at]]): found[at] for at in sorted(found)}
    evidence = (f"row {row} beside {what}" for row, what in rows.items())
    yield sheet.stop(
        f"A score of 0 stands in {listing(evidence, 3)}. {advice}.",
        rows=list(rows),
        places=roster.scores[:1],
    )
