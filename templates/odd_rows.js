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
  added: "is typed, unlike the others",
  opening: "may be a title",
  ungraded: "isn’t fully marked yet",
  zero: "has a 0 that may be an absence",
};
const SHORT_BLOCK = 6; // rows; a longer block is part of the class
const [FEWEST_NAMES, NAMES_COMPARED] = [4, 30]; // to show what a list's names have in common
const FEWEST_ALIKE = 3; // cells, before one that differs stands out
const TITLE = /\b(class|group|year|period|quiz|test|exam|unit|chapter|week)$/;
const ID_SHAPES = data.idShapes.map(fromPython);
// Canvas adds a student for the teacher to try things with. In any language, its login is a hash.
const TEST_STUDENT = /^(student test|test student)$/;
const HASH = /^[0-9a-f]{32,40}$/;

// The text that says whose a row is, if it has just one. Someone with two names has no label.
function wordsOn({ cells }, { column, candidates }) {
  const holdsNumbers = (at) => at === column || (at > 0 && candidates.includes(at));
  const texts = new Set(cells.filter((cell, at) => /\p{L}/u.test(cell) && !isFigure(cell) && !holdsNumbers(at)));
  return texts.size === 1 ? wordsOf([...texts][0]) : "";
}

// The list of labels that has a row's only words, if one does.
function labelOf(row, layout) {
  const words = wordsOn(row, layout);
  return ["maximum", "summary"].find((list) => data.labels[list].includes(words));
}

const hasId = (row, { ids }) => ids.some((column) => hasDigit(row.cells[column]));
const hasHeadedIds = ({ ids, headings }) => ids.some((column) => saysWho(headings[column]));

// The rows at either end of the class that pass a test.
function atTheEnds(rows, test) {
  const [first, last] = [rows.findIndex((row) => !test(row)), rows.findLastIndex((row) => !test(row))];
  return rows.filter((_, i) => i < first || i > last);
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

// Rows at either end that lack a shape which the ids between them have, such as a digit, or that lack
// the name. Amid the class, an empty cell is someone who forgot their id.
function unlikeTheIds(rows, layout) {
  const misfits = (columns, shape) => {
    const lacksShape = (row) => !columns.some((at) => shape.test(row.cells[at] ?? ""));
    const odd = new Set(atTheEnds(rows, lacksShape));
    // A label such as a section's average can stand amid the class too.
    const textOf = (row) => columns.map((at) => row.cells[at] ?? "").join("");
    const labels = new Set([...odd].map(textOf).filter(Boolean));
    for (const row of rows) if (labels.has(textOf(row))) odd.add(row);
    const others = rows.filter((row) => !odd.has(row) && columns.some((at) => row.cells[at]));
    return others.length >= Math.min(odd.size, 2) && !others.some(lacksShape) ? [...odd] : [];
  };
  if (hasHeadedIds(layout)) return ID_SHAPES.flatMap((shape) => misfits(layout.ids, shape));
  return [...ID_SHAPES.flatMap((shape) => misfits(layout.ids.slice(0, 1), shape)), ...misfits(layout.names, /\S/)];
}

// With no heading for ids, rows at either end that have just a label where every other row has more.
function bare(rows, layout) {
  const { column } = layout;
  const isBare = (row) => row.cells.filter((cell, at) => cell && at !== column).length < 2;
  const scored = rows.filter((row) => !row.aside && isFigure(row.cells[column]));
  const found = atTheEnds(scored, isBare);
  const areOthersFull = scored.length - found.length >= 2 && found.length === scored.filter(isBare).length;
  return areOthersFull && !hasHeadedIds(layout) ? found : [];
}

function nameless(rows, { ids, names }) {
  const found = rows.filter((row) => [...ids, ...names].every((column) => !row.cells[column]));
  return found.length < rows.length ? found : [];
}

// Rows such as "Section average", wherever they stand. Key is a surname too, but a key has every item right.
function labelled(rows, layout, items) {
  const { key, otherKey, maximum, summary } = data.labels;
  const phrases = [...summary, ...[...key, ...maximum].filter((label) => label.includes(" "))];
  const phrase = new RegExp(`(^| )(${phrases.join("|")})( |$)`);
  const hasHash = (row) => row.cells.some((cell) => HASH.test(cell));
  return rows.filter((row) => {
    if (row === rows.at(-1) && hasHash(row) && !hasHash(rows[0])) return true;
    const own = [...layout.ids, ...layout.names].map((column) => wordsOf(row.cells[column]));
    const label = wordsOn(row, layout);
    const lacksId = !hasId(row, layout);
    const mayBeAName = (text) => /^key( .)?$/.test(text) || otherKey.includes(text);
    const isKey = (text) => (mayBeAName(text) ? lacksId && rightIn(row.cells[layout.column]) === items : key.includes(text));
    const isListed = (text) => isKey(text) || summary.includes(text) || TEST_STUDENT.test(text);
    return maximum.includes(label) || [label, ...own].some((text) => isListed(text) || (lacksId && phrase.test(text)));
  });
}

// Max, Min and Mean are names too. They are doubted at an end, together or with the figure that they name.
function statistics(rows, layout, items) {
  const isNamed = (row) => data.labels.statistic.includes(wordsOn(row, layout)) && !hasId(row, layout);
  const ends = atTheEnds(rows, (row) => isNamed(row) || row.aside);
  const rights = rows.filter((row) => !ends.includes(row)).map((row) => rightIn(row.cells[layout.column])).filter(Number.isInteger);
  const sum = rights.reduce((total, right) => total + right, 0);
  const [least, most] = [rights.reduce((a, b) => Math.min(a, b), items), rights.reduce((a, b) => Math.max(a, b), 0)];
  const figures = [least, most, most - least, items, sum, sum / rights.length, rights.length, commonest(rights)];
  const isAFigure = (row) => figures.some((figure) => Math.abs(figure - rightIn(row.cells[layout.column])) <= 0.5);
  const hasCompany = (row) => ends.some((other) => Math.abs(rows.indexOf(other) - rows.indexOf(row)) === 1);
  return ends.filter((row) => isNamed(row) && (hasCompany(row) || isAFigure(row)));
}

// Without ids, last rows that hold the mean of the rest and don't go on like the names above them.
// Many a last examinee has the mean too, so that alone is no doubt.
function averages(rows, layout) {
  if (layout.ids.length) return [];
  const scored = rows.filter((row) => !row.aside && isFigure(row.cells[layout.column]));
  const rightOf = (row) => rightIn(row.cells[layout.column]);
  const last = scored.slice(-NAMES_COMPARED);
  const names = last.map((row) => wordsOn(row, layout));
  for (let start = Math.max(FEWEST_NAMES, last.length - SHORT_BLOCK); start < last.length; start++) {
    const [above, footer] = [names.slice(0, start), last.slice(start)];
    const isShorter = above.every((name) => name.includes(" ")) && !names[start].includes(" ");
    const breaksOrder = above.every((name, i) => !i || above[i - 1] <= name) && names[start] < above.at(-1);
    if (!isShorter && !breaksOrder) continue;
    const rights = scored.slice(0, -footer.length).map(rightOf).filter(Number.isInteger);
    const mean = rights.reduce((total, right) => total + right, 0) / rights.length;
    if (footer.some((row) => Math.abs(mean - rightOf(row)) <= 0.5)) return footer;
  }
  return [];
}

// Rows that an empty one parts from the rest: a title, the heading of another block, or a short footer.
// In a list that is spaced out all through, a gap says nothing.
function setApart(rows, layout) {
  const { width, column } = layout;
  const gaps = rows.flatMap((row, i) => (i && row.isAfterGap ? i : []));
  if (width === 1 || gaps.length > Math.max(rows.length / 3, 1)) return [];
  const headsABlock = (i) => i < rows.length - 1 && !isFigure(rows[i].cells[column]);
  const isFooter = (i) => rows.length - i <= Math.min(rows.length / 3, SHORT_BLOCK);
  const title = gaps[0] === 1 ? [rows[0]] : [];
  const found = [...title, ...gaps.filter(headsABlock).map((i) => rows[i]), ...gaps.filter(isFooter).flatMap((i) => rows.slice(i))];
  return found.filter((row) => !(hasHeadedIds(layout) && hasId(row, layout)));
}

// A line without columns under a pasted class may be a latecomer, or a footer such as `Page 1`.
const added = (rows) => rows.filter((row) => row.isAdded);

// A first line such as `Class 7` has the shape of a name and a number right. So has `Group 2` further down.
function numberedTitle(rows, layout) {
  if (layout.isHeaded || !rows.length) return [];
  const isTitle = (row) => {
    const words = wordsOn(row, layout);
    return TITLE.test(words) && (words === wordsOn(rows[0], layout) || !words.includes(" "));
  };
  return rows.filter(isTitle);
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
function setAside(members, layout, items) {
  setNobodyAside(members, layout);
  const rows = members.filter((row) => !row.isUneven);
  const rules = [
    [labelled, "label"],
    [statistics, "label"],
    [nameless, "nameless"],
    [unlikeTheIds, "id"],
    [setApart, "apart"],
    [bare, "bare"],
    [averages, "label"],
    [added, "added"],
    [numberedTitle, "opening"],
    [ungraded, "ungraded"],
    [absentZeros, "zero"],
  ];
  for (const [rule, doubt] of rules) {
    for (const row of rule(rows, layout, items)) row.aside ??= doubt;
  }
}
