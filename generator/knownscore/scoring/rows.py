"""The rows that a scored class writes: the input's columns, the scores, and then the test."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

from knownscore.model.columns import SCORE_COLUMNS, TEST_COLUMNS, Columns, Form
from knownscore.reading.cells import Flags, Status
from knownscore.reading.sitting import Sitting
from knownscore.scoring.cases import Cases, any_pass, best_grades
from knownscore.scoring.keep import Kept
from knownscore.table.build import field

# An input column is renamed for one of these only where we write that column too.
COMMON_HEADINGS = ("grade", "grade_scale", "pass_rule", "accepted")


@dataclass(frozen=True)
class Rows:
    sitting: Sitting
    cases: Cases
    originals: list[Cases]  # under each earlier key
    stated: dict[str, str | None]  # options that get a column, if they were given
    kept: Sequence[Kept]
    counts: Flags  # for each row: is it the attempt that counts?

    def whole(self, form: Form, *, keep_types: bool = False) -> pa.Table:
        """Every row and column, whatever --keep says.

        Our columns are dictionaries over one index, so a case's cells are formatted once.
        """
        sitting, cases = self.sitting, self.cases
        sheet, scored = sitting.sheet, sitting.scored
        # After the cases comes an entry for each part and status, for those without a score.
        starts = range(cases.count, cases.count + len(Status) * len(sitting.parts), len(Status))
        index = sitting.gathered(starts) + sitting.status
        index[scored] = cases.index
        indices = pa.array(index)
        ours = {
            name: pa.DictionaryArray.from_arrays(
                indices, pa.array(entries, field(name, form).type), safe=False
            )
            for name, entries in self._entries(form).items()
        }
        for name, values in self._individual.items():
            ours[name] = pa.array(values).take(pa.array(scored.cumsum() - 1, mask=~scored))
        theirs = sheet.frame.columns if keep_types and sheet.frame is not None else sheet.columns
        names, order = self.input_names, [name for name in self.our_names if name in ours]
        fields = [pa.field(name, column.type) for name, column in zip(names, theirs, strict=True)]
        fields += [field(name, form).with_type(ours[name].type) for name in order]
        return pa.table([*theirs, *(ours[name] for name in order)], pa.schema(fields))

    def only_kept(self, rows: pa.Table) -> pa.Table:
        """The `whole` rows as --keep wants them: its columns, and the attempts that count."""
        kept, counts = self.kept, self.counts
        if not kept:
            return rows
        # Where `known` is rounded already, it stands for `known_rounded`.
        present = set(rows.column_names)
        rows = rows.select([each.name if each.name in present else "known" for each in kept])
        fields = (old.with_name(each.heading) for old, each in zip(rows.schema, kept, strict=True))
        rows = pa.table(rows.columns, pa.schema(fields))
        return rows if counts.all() else rows.filter(counts)

    @cached_property
    def our_names(self) -> list[str]:
        """The columns that we add, in order."""
        present = self._entries("doubles").keys() | self._individual.keys()
        return [name for name in SCORE_COLUMNS + TEST_COLUMNS if name in present]

    @cached_property
    def input_names(self) -> list[str]:
        """What the input's columns are called beside ours."""
        always = [name for name in SCORE_COLUMNS + TEST_COLUMNS if name not in COMMON_HEADINGS]
        reserved = {*always, *self.our_names}
        return distinct_names(self.sitting.sheet.names, reserved)

    def _entries(self, form: Form) -> Columns:
        cases = self.cases
        unscored = [
            scorer.constants(form) | {"score_status": status.name}
            for scorer in cases.scorers
            for status in Status
        ]
        scored = cases.columns[form] | {"score_status": ["scored"] * cases.count}
        entries = {
            name: column + [row.get(name) for row in unscored]
            for name, column in scored.items()
            if form == "doubles" or name != "known_rounded"  # in other forms, `known` is that
        }
        return entries | {name: [v] * len(entries["known"]) for name, v in self.stated.items() if v}

    @cached_property
    def _individual(self) -> dict[str, Any]:
        """Columns that a case doesn't decide, for those scored."""
        found, sitting = {}, self.sitting
        if sitting.parts[0].blank is not None:
            blank = sitting.gathered(sum(part.blank or []) for part in sitting.parts)
            found["n_blank"] = blank[sitting.scored]
        if self.originals:
            every = [self.cases, *self.originals]
            found["passed"], found["passed_original"] = any_pass(every), any_pass(self.originals)
            if "grade" in self.cases.columns["doubles"]:
                found["grade"] = best_grades(every)
                found["grade_original"] = best_grades(self.originals)
        return found

    def beside(self, frame: Any, table: pa.Table) -> Any:
        """The rows for the pandas frame that was scored, with its index and its columns' types."""
        sheet = self.sitting.sheet
        frame = frame.iloc[(sheet.rows[self.counts] if self.kept else sheet.rows) - 1]
        in_index = len(sheet.names) - frame.shape[1]  # the sheet starts with the index's columns
        if self.kept:
            result = table.to_pandas().set_axis(frame.index)
            for each in self.kept:
                if each.place is not None and each.place >= in_index:
                    result[each.heading] = frame.iloc[:, each.place - in_index].array.copy()
            return result
        result = frame.copy()
        result.columns = self.input_names[in_index:]
        for name in self.our_names:
            result[name] = table[name].to_pandas().array
        return result


def distinct_names(names: list[str], reserved: Collection[str]) -> list[str]:
    """The input's names, changed only where one is empty, repeated or ours."""
    given = {name.casefold() for name in names}
    taken, result = set(reserved), []
    for place, name in enumerate(names, 1):
        stem = f"{name}_input" if name.casefold() in reserved else name or f"column_{place}"
        new, number = stem, 1
        while new.casefold() in taken or (new != name and new.casefold() in given):
            number += 1
            new = f"{stem}_{number}"
        taken.add(new.casefold())
        result.append(new)
    return result
