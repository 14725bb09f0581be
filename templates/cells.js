// What a pasted cell or heading means. The words and patterns are the command's own, from reading/.
const STATUSES = new Map(Object.entries(data.statuses));
const LEAST_ID = 1000; // on a shorter test than this, no number right has four digits
const PERCENT = 100;

// Python's \b, \d and \w know every script, and JavaScript's only ASCII, so they are spelled out.
function fromPython(source) {
  const letters = String.raw`\p{L}\p{N}_`;
  const word = `[${letters}]`;
  const outsideBrackets = { "\\w": word, "\\b": `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))` };
  const spelled = (part) => outsideBrackets[part] ?? part.replaceAll("\\w", letters).replaceAll("\\d", "\\p{Nd}");
  return new RegExp(source.replace(/\\.|\[(?:\\.|[^\]])+\]/g, spelled), "u");
}

const MAXIMA = data.maxima.map(fromPython);
const PATTERNS = Object.fromEntries(Object.entries(data.patterns).map(([name, source]) => [name, fromPython(source)]));

// A function of a text that works each one out once, since a class is read again at every keystroke.
function remembered(meaning) {
  const known = new Map();
  return (text = "") => {
    if (!known.has(text)) known.set(text, meaning(text));
    return known.get(text);
  };
}

// Text without what doesn't change its meaning: case, spacing, width and invisible marks.
const tidy = remembered((text) => {
  const plain = text.normalize("NFKC").replace(/[\u200b-\u200f\u2060\ufeff]/g, "").replaceAll("−", "-");
  return plain.toLowerCase().replace(/\s+/g, " ").trim();
});

const wordsOf = remembered((text) => (tidy(text).match(/[\p{L}\p{N}]+/gu) ?? []).join(" "));
const statusOf = (cell) => (PATTERNS.waiting.test(tidy(cell)) ? "pending" : STATUSES.get(tidy(cell)));
const isFigure = remembered((cell) => /^[-+'.,]?\d/.test(tidy(cell)));
const isId = (figure, items = 0) => /^(\d{4}|0\d\d)/.test(figure) && items < LEAST_ID;
const hasDigit = (cell = "") => /\p{Nd}/u.test(cell);

// `28`, `28 points`, `28/40` or `70%`: the whole number or else null, and any maximum that it states.
function parseValue(cell) {
  const value = /^'?([\d.,]+) ?(?:(%)|(?:\/|out of|of) ?([\d.,]+)|pts?|points?|marks?)?$/;
  const [, points = "", percent, maximum] = tidy(cell).match(value) ?? [];
  return { right: whole(points), maximum: percent ? PERCENT : maximum && (whole(maximum) ?? maximum) };
}

const rightIn = remembered((cell) => parseValue(cell).right);

// A number in the digits of any script. Unicode lists each script's in order, from 0 to 9.
function numberOf(figure) {
  const valueOf = (code) => (hasDigit(String.fromCodePoint(code - 1)) ? (valueOf(code - 1) + 1) % 10 : 0);
  return Number(figure.replace(/\p{Nd}/gu, (digit) => valueOf(digit.codePointAt(0))).replace(",", "."));
}

// The figure that a pattern finds in a text, or null.
function figureBy(pattern, text) {
  const found = tidy(text).match(pattern);
  return found && numberOf(found[1]);
}

// The maximum that a heading states, as in "Score /20", or null.
function statedMaximum(heading) {
  const stated = MAXIMA.map((pattern) => figureBy(pattern, heading)).find((figure) => figure !== null);
  return stated ?? (PATTERNS.percentage.test(tidy(heading)) ? PERCENT : null);
}

const saysId = (heading) => PATTERNS.id.test(wordsOf(heading));
const saysAddress = (heading) => PATTERNS.address.test(wordsOf(heading));
const saysName = (heading) => PATTERNS.name.test(wordsOf(heading));
const saysWho = (heading) => saysId(heading) || saysAddress(heading) || saysName(heading);
const saysScore = remembered((heading) => PATTERNS.score.test(wordsOf(heading)) || (!isFigure(heading) && statedMaximum(heading) !== null));
