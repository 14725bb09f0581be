// The look-up page's standards and grades. They follow model/standards.py and model/grades.py.
//
// Here a row starts with its score rounded up, in units of data.decimals, and a test also has:
//   marks     the pass mark for each standard from 0% to 100%
//   reasons   for each of those, its place in data.reasons: [case, chance, chance below]
const UNIT = 10n ** BigInt(data.decimals);
const FORMS = "Write a scale such as 1,5.5,10 (lowest, pass, highest), or bands such as A=90%,B=75%,C=60%,F.";

function wholePercent(text) {
  const percent = whole(text.replace(/%\s*$/, ""));
  return percent > 100 ? null : percent;
}

// The three grades are counted in steps of their last decimal.
function parseScale(parts) {
  if (parts.length !== 3 || !parts.every((part) => /^-?\d{1,9}(\.\d{1,6})?$/.test(part))) {
    throw new Refusal("grades", `${FORMS} Decimals take a point.`);
  }
  const halves = parts.map((part) => part.split("."));
  const digits = Math.max(...halves.map(([, decimals = ""]) => decimals.length));
  const [lowest, passing, highest] = halves.map(([ones, decimals = ""]) => BigInt(ones + decimals.padEnd(digits, "0")));
  const step = highest > lowest ? 1n : -1n;
  const below = (passing - lowest) * step;
  const above = (highest - passing) * step;
  if (below <= 0 || above <= 0) throw new Refusal("grades", `The pass grade must lie between the other two. ${FORMS}`);
  if (below > data.mostSteps || above > data.mostSteps) throw new Refusal("grades", data.advice.steps);
  return { below, above, name: (rank) => spell(passing + rank * step, digits) };
}

function parseBands(parts) {
  const refuse = (message) => {
    throw new Refusal("grades", message);
  };
  const bands = parts.slice(0, -1).map((part) => part.split("="));
  if (parts.at(-1).includes("=") || bands.some((band) => band.length !== 2)) {
    refuse(`Every band but the last needs a figure, and the last has none. ${FORMS}`);
  }
  const names = [...bands.map(([name]) => name.trim()), parts.at(-1)];
  const printable = new RegExp(`^([^\\p{C}\\p{Z}]| ){1,${data.longestGrade}}$`, "u");
  if (new Set(names).size < names.length || !names.every((name) => printable.test(name))) {
    refuse(`Each band needs a name of its own, of at most ${data.longestGrade} characters.`);
  }
  const edges = bands.map(([, edge]) => (/^ *\d+(\.0*)? *%$/.test(edge) ? wholePercent(edge) : null));
  if (edges.includes(null)) refuse("Write each band as a whole percentage up to 100, with its sign: A=90%.");
  if (edges.some((edge, i) => edge <= edges[i + 1])) refuse("The bands are out of order: start with the highest.");
  return { names, edges };
}

// Straight lines through a score of 0, the standard, and the perfect paper's score.
function onScale(scale, scores, standard, mark) {
  const perfect = scores.length - 1;
  if (standard <= 0 || standard >= scores[perfect]) {
    throw new Refusal("standard", "A scale needs a standard above 0 and under a perfect paper’s score. Change the standard.");
  }
  // With the scores rounded up and the line's end rounded down, a near tie gets the better grade.
  const span = scores[perfect] - 1n - standard;
  const rankOf = (score, right) => {
    if (right === perfect) return scale.above;
    if (score < standard) return units(score * scale.below, standard) - scale.below;
    return units((score - standard) * scale.above, span);
  };
  const grades = scores.map((score, right) => {
    const rank = rankOf(score, right);
    if (right >= mark) return scale.name(rank < 0n ? 0n : rank);
    return scale.name(rank < 0n ? rank : -1n);
  });
  const [lowest, passing, highest] = [-scale.below, 0n, scale.above].map(scale.name).map(signed);
  return { grades, grading: fill(data.words.scale, { lowest, passing, highest }) };
}

function inBands({ names, edges }, scores, marks, mark) {
  const starts = edges.map((edge) => marks[edge]);
  if (!starts.includes(mark)) {
    const advice = `Leave the standard empty, or type a band’s own figure, such as ${edges.at(-1)}.`;
    throw new Refusal("standard", `With this standard, one grade would both pass and fail. ${advice}`);
  }
  const grades = scores.map((_, right) => names[starts.filter((start) => right < start).length]);
  const listed = edges.map((edge, i) => fill(data.words.band, { edge: `${edge}%`, name: names[i] }));
  const needs = edges.map((edge) => Math.ceil((edge * (scores.length - 1)) / 100));
  return { grades, bands: names, needs, grading: fill(data.words.bands, { edges: andList(listed), lowest: names.at(-1) }) };
}

// A score in some unit, with more digits where rounding would seem to reach the standard.
function shownScore(score, unit, digits, standard) {
  const amount = units(score, unit, digits);
  const seemsToReach = score < standard && amount * unit >= standard * 10n ** BigInt(digits);
  return seemsToReach ? shownScore(score, unit, digits + 1, standard) : spell(amount, digits);
}

function passingOf(test) {
  const [why, chance, chance_below] = data.reasons[test.reasons.split(" ")[test.standard]];
  const { mark, items, rows } = test;
  const figures = { mark, items, chance, chance_below, below: mark - 1, standard: (test.standard * items) / 100 };
  Object.assign(figures, { known: rows[mark].known, known_below: rows[mark - 1]?.known });
  return [fill(data.words.passMark, figures), fill(`${data.words.standard} ${data.words.why[why]}`, figures)];
}

// A stored test, under the standard and the grades that were typed.
function graded(test, rows, typedStandard, typedGrades) {
  if (typedStandard.trim()) test.standard = wholePercent(typedStandard);
  if (test.standard === null) {
    throw new Refusal("standard", "The standard must be a whole percentage from 0 to 100. Leave it empty for scores alone.");
  }
  const parts = typedGrades.split(",").map((part) => part.trim());
  const bands = typedGrades.includes("=") ? parseBands(parts) : null;
  const scale = typedGrades.trim() && !bands ? parseScale(parts) : null;
  test.standard ??= bands?.edges.at(-1);
  if (scale && test.standard === undefined) {
    throw new Refusal("standard", "These grades need to know who passes. Type a standard, such as 50.");
  }
  const scores = rows.map(([score]) => BigInt(score));
  const onePercent = (UNIT * BigInt(test.items)) / 100n;
  const standard = BigInt(test.standard ?? 0) * onePercent;
  const marks = test.marks.split(" ").map(Number);
  test.mark = marks[test.standard];
  if (scale) Object.assign(test, onScale(scale, scores, standard, test.mark));
  if (bands) Object.assign(test, inBands(bands, scores, marks, test.mark));
  test.rows = rows.map(([, low, high], right) => ({
    known: shownScore(scores[right], UNIT, 2, standard),
    share: `${shownScore(scores[right], onePercent, 1, standard)}%`,
    low,
    high,
    grade: test.grades?.[right],
  }));
  if (test.mark !== undefined) test.passing = passingOf(test);
  return test;
}
