"""The grades on their way into a gradebook's column."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import printable
from knownscore.gradebook.existing import Effect, effects, highest_number
from knownscore.gradebook.export import Export
from knownscore.gradebook.pairing import Pairing, labels
from knownscore.model.standards import Bands, Scale
from knownscore.reading.cells import Flags, Integers


@dataclass(frozen=True)
class Entries:
    """A grade for each of some students, in the gradebook's order."""

    export: Export
    pairing: Pairing
    students: Integers
    grades: pa.Array
    grading: Scale | Bands

    @cached_property
    def cells(self) -> pa.Array:
        """What the column holds for them now."""
        return self.export.sheet.joined([self.export.into], self.students)

    @cached_property
    def effects(self) -> Integers:
        found = effects(self.cells, self.grades, self.grading)
        if self.export.holds_shares and highest_number(self.grading) != 1:
            found[found != Effect.new] = Effect.overwritten
        return found

    @cached_property
    def takes_away(self) -> Flags:
        return np.isin(self.effects, (Effect.lowered, Effect.overwritten))

    def told(self, which: Flags, sentence: str) -> list[str]:
        """A sentence for each of these, from `{who}`, `{held}` and `{grade}`."""
        who = labels(self.pairing.these_students(self.students[which]))
        held, grades = (each.filter(which).to_pylist() for each in (self.cells, self.grades))
        return [
            sentence.format(who=label, held=printable(cell), grade=grade)
            for label, cell, grade in zip(who, held, grades, strict=True)
        ]

    def rows(self, which: Flags) -> pa.Table:
        """The upload for these: what its importer knows a student by, and the grade."""
        sheet, places = self.export.sheet, self.export.places
        columns = [
            pc.filter(self.grades, which)
            if place == self.export.into
            else sheet.columns[place].take(self.students[which])
            for place in places
        ]
        return pa.table(columns, names=[sheet.names[place] for place in places])
