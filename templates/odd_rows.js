// Which rows start unticked. The command leaves the certain ones out too, and stops at the doubtful.
const NOBODY = {
  title: "above the headings",
  again: "the headings again",
  maximum: "the maximum",
  summary: "a summary",
  empty: "no name and no score",
};
const DOUBTS = {
  headings: "may be headings",
  above: "stands above the headings",
  label: "may be a key or a summary",
  id: "has no id like the others’",
  nameless: "has no name or id",
  bare: "has less on it than the others",
  apart: "stands apart from the list",
  repeat: "is like another row that is left out",
  added: "is typed, unlike the others",
  opening: "may be a title",
  ungraded: "isn’t fully marked yet",
  zero: "has a 0 that may be an absence",
};
const FEWEST_ALIKE = 3; // cells, before it means something that they are the same
const TITLE = /\b(class|group|year|period|quiz|test|exam|unit|chapter|week)$/;

// The list of labels that has a row's only words, if one does.
function labelOf(row, layout) {
  const words = wordsOn(row, layout);
  return ["maximum", "summary"].find((list) => data.labels[list].includes(words));
}

// A listed label is certain only without an id, above or below the class.
function setNobodyAside(rows, layout) {
  const { column, headings, ids, names } = layout;
  const lacksScore = (row) => !isFigure(row.cells[column]);
  const own = [...ids, ...names];
  for (const row of rows) {
    if (layout.isHeaded && headings.every((heading, at) => heading === (row.cells[at] ?? ""))) row.aside = "again";
    if (own.length && own.every((at) => !row.cells[at]) && lacksScore(row)) row.aside = "empty";
  }
  const isLabel = (row) => labelOf(row, layout) && !hasId(row, layout);
  for (const row of atTheEnds(rows, (row) => isLabel(row) || lacksScore(row))) {
    if (isLabel(row)) row.aside = labelOf(row, layout);
  }
}

// Canvas adds a student for the teacher to try things with. In any language, its login is a hash.
function testStudent(rows, { names }) {
  const hasHash = (row) => row.cells.some((cell) => PATTERNS.hash.test(cell));
  const isNamed = (row) => PATTERNS.testStudent.test(wordsOf(textIn(row, names.length ? names : [0])));
  return rows.filter((row) => isNamed(row) || (row === rows.at(-1) && hasHash(row) && !hasHash(rows[0])));
}

// A line without columns under a pasted class may be a latecomer, or a footer such as `Page 1`.
function added(rows) {
  return rows.filter((row) => row.isAdded);
}

// A first line such as `Class 7` has the shape of a name and a number right. So has `Group 2` further down,
// and any first line that an empty one parts from the rest.
function numberedTitle(rows, layout) {
  if (layout.isHeaded || !rows.length) return [];
  const isTitle = (row) => {
    const words = wordsOn(row, layout);
    return TITLE.test(words) && (words === wordsOn(rows[0], layout) || !words.includes(" "));
  };
  const standsAlone = layout.width > 1 && rows[1]?.isAfterGap && afterGaps(rows).length > 0;
  return rows.filter((row, i) => isTitle(row) || (i === 0 && standsAlone));
}

// A score beside a status such as Ungraded is only what has been marked so far.
function ungraded(rows, { column, headings }) {
  const statuses = columnsUpTo(headings.length).filter((at) => data.labels.status.includes(wordsOf(headings[at])));
  return rows.filter((row) => isFigure(row.cells[column]) && statuses.some((at) => statusOf(row.cells[at]) === "pending"));
}

const isBlank = remembered((cell) => STATUSES.has(cell) || /^[-._ ]+$/.test(cell));

// Some gradebooks give 0 to whoever was away, and show it only in other columns.
function absentZeros(rows, { column, width, ids, names }) {
  const zeros = rows.filter((row) => rightIn(row.cells[column]) === 0);
  const others = rows.filter((row) => !row.aside && rightIn(row.cells[column]) > 0);
  const beside = columnsUpTo(zeros.length ? width : 0).filter((at) => ![column, ...ids, ...names].includes(at));
  return beside.flatMap((at) => {
    const usual = others.map((row) => tidy(row.cells[at]));
    const isUsuallyFilled = 3 * usual.filter((cell) => !isBlank(cell)).length > usual.length;
    const isConstant = usual.length >= FEWEST_ALIKE && new Set(usual).size === 1;
    return zeros.filter((row) => {
      const cell = tidy(row.cells[at]);
      return PATTERNS.away.test(cell) || (isUsuallyFilled && isBlank(cell)) || (isConstant && cell !== usual[0]);
    });
  });
}

// Gives `aside`, a reason from NOBODY or DOUBTS, to each row that starts unticked.
// `_doubtful_rows` in reading/checks/odd_row.py is the twin.
function setAside(members, layout, items) {
  setNobodyAside(members, layout);
  const even = members.filter((row) => !row.isUneven);
  const rows = even.filter((row) => !row.aside);
  const doubt = (found, reason) => found.forEach((row) => (row.aside ??= reason));
  doubt(labelled(rows, layout), "label");
  doubt(statistics(rows, layout), "label");
  doubt(besideASummary(even.filter((row) => !row.aside || ["summary", "label"].includes(row.aside)), layout), "label");
  doubt(scannedKeys(rows, layout, items), "label");
  doubt(nameless(rows, layout), "nameless");
  doubt(unlikeTheIds(rows, layout), "id");
  doubt(bareRows(rows, layout), "bare");
  doubt(setApart(even, layout), "apart");
  doubt(repeatedLabels(rows, layout), "repeat");
  // The command has other checks for these three.
  doubt(testStudent(rows, layout), "label");
  doubt(ungraded(rows, layout), "ungraded");
  doubt(absentZeros(rows, layout), "zero");
  // Only the page reads a list that is typed, or that has no headings.
  doubt(added(rows), "added");
  doubt(numberedTitle(rows, layout), "opening");
}
