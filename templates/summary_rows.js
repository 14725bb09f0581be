// Rows that are doubtful by their label, or by the company of such a row.
// Each rule is the twin of one in reading/checks/summary_rows.py.
const FEWEST_FOR_A_KEY = 10; // items; on a shorter test, many an examinee has a perfect total
const FEWEST_COMPARED = 3; // scores, before it means something that Max and Min lie on either side
const PHRASE = new RegExp(`(^| )(${data.labels.phrase.join("|")})( |$)`);

// The words that say whose a row is, whatever id stands beside them. Two names give none.
function wordsOn({ cells }, layout) {
  const own = ownColumns(layout).map((at) => cells[at]).filter(Boolean);
  const texts = own.length ? own : cells.filter((_, at) => at !== layout.column);
  const words = new Set(texts.filter((text) => /\p{L}/u.test(text) && !PATTERNS.likeAnId.test(text)));
  return words.size === 1 ? wordsOf([...words][0]) : "";
}

const isStatistic = (row, layout) => data.labels.statistic.includes(wordsOn(row, layout));

// What a row has beside its result: the columns that it fills, and those with an id's shape.
function formOf({ cells }, { column }) {
  const partsOf = (cell, at) => [cell && `${at} filled`, PATTERNS.likeAnId.test(cell) && `${at} id`];
  return cells.flatMap((cell, at) => (at === column ? [] : partsOf(cell, at))).filter(Boolean);
}

// What most rows have.
function usualForm(rows, layout) {
  const counts = tally(rows.flatMap((row) => formOf(row, layout)));
  return [...counts.keys()].filter((part) => counts.get(part) > rows.length / 2);
}

function lacking(row, usual, layout) {
  const form = formOf(row, layout);
  return usual.filter((part) => !form.includes(part));
}

// Rows such as "Section average", wherever they stand. Beside an id, it takes a whole label.
function labelled(rows, layout) {
  const columns = layout.headings.some(saysName) ? layout.ids : ownColumns(layout);
  return rows.filter((row) => {
    const words = wordsOn(row, layout);
    const texts = [words, ...columns.map((at) => wordsOf(row.cells[at]))];
    return texts.some((text) => data.labels.noName.includes(text)) || (PHRASE.test(words) && !hasHeadedId(row, layout));
  });
}

// Max and Min together, at an end or with their figures, and a last Mean with the mean.
function statistics(rows, layout) {
  const rightsIn = (some) => some.map((row) => rightIn(row.cells[layout.column])).filter(Number.isInteger);
  const last = rows.findLast((row) => hasResult(row, layout));
  const joins = (row, other) => other && isStatistic(other, layout) && hasHeadedId(other, layout) === hasHeadedId(row, layout);
  return rows.flatMap((first, start) => {
    const isNearAnEnd = Math.min(start, rows.length - 1 - start) < 2 * SHORT_BLOCK;
    if (!isNearAnEnd || !isStatistic(first, layout) || joins(first, rows[start - 1])) return [];
    const block = takeWhile(rows.slice(start), (row) => joins(first, row));
    const named = new Map(block.map((row) => [wordsOn(row, layout), rightIn(row.cells[layout.column]) ?? NaN]));
    const [isFirst, isLast] = [rows[0], last].map((end) => block.includes(end) && !hasHeadedId(first, layout));
    const above = rightsIn(rows.slice(0, start).slice(-SHORT_BLOCK));
    const enclose = above.length >= FEWEST_COMPARED && above.every((right) => named.get("min") <= right && right <= named.get("max"));
    const isPair = named.has("max") && named.has("min") && (isFirst || isLast || enclose);
    const rest = rows.filter((row) => !block.includes(row));
    const total = rightsIn(rest).reduce((sum, right) => sum + right, 0);
    // An absence may have counted as 0.
    const isMean = [rightsIn(rest), rest].some(({ length }) => Math.abs(total / length - named.get("mean")) <= 0.5);
    return rest.length && (isPair || (isLast && isMean)) ? block : [];
  });
}

// Rows under a summary, and a Max or the like above one, that have no more on them than it.
// The summaries are those of these rows that are aside already.
function besideASummary(rows, layout) {
  const usual = rows.some((row) => row.aside) ? usualForm(rows, layout) : [];
  const statisticsIn = (some) => takeWhile(some, (row) => isStatistic(row, layout));
  return rows.flatMap((summary, place) => {
    if (!summary.aside) return [];
    const lacks = lacking(summary, usual, layout);
    const isAsBare = (row) => !row.aside && lacking(row, lacks, layout).length === lacks.length;
    const [above, below] = [rows.slice(0, place).reverse(), rows.slice(place + 1)].map((some) => takeWhile(some, isAsBare));
    // Where a summary looks just like an examinee, the class goes on if many rows follow it.
    const isFooter = rows.slice(0, place).some((row) => !row.aside);
    const isOver = isFooter && (lacks.length > 0 || below.length <= statisticsIn(below).length + SHORT_BLOCK);
    return [...statisticsIn(above), ...(isOver ? below : statisticsIn(below)).filter((row) => hasResult(row, layout))];
  });
}

// Rows just like a doubtful one, as where each section ends with the same labels.
function repeatedLabels(rows, layout) {
  const doubted = rows.filter((row) => row.aside && wordsOn(row, layout));
  if (!doubted.length) return [];
  const usual = usualForm(rows, layout);
  const likeness = (row) => [wordsOn(row, layout), ...lacking(row, usual, layout)].join();
  const models = new Set(doubted.map(likeness));
  const isAlike = (row) => models.has(likeness(row));
  const isCompany = (row) => row && (row.aside || isAlike(row));
  // A row with an examinee's form, between examinees, is one: a Max, say.
  return rows.filter((row, i) => isAlike(row) && (lacking(row, usual, layout).length || [rows[i - 1], rows[i + 1]].some(isCompany)));
}

// The teacher's own sheet. Key is a surname too, but a key stands at an end and has every item right.
function scannedKeys(rows, layout, items) {
  if (items < FEWEST_FOR_A_KEY) return [];
  const isNamed = (words) => /^key( .)?$/.test(words) || data.labels.otherKey.includes(words);
  const isKey = (row) => isNamed(wordsOn(row, layout)) && !hasHeadedId(row, layout) && rightIn(row.cells[layout.column]) === items;
  return [...rows.slice(0, 1), ...rows.slice(-1)].filter(isKey);
}
