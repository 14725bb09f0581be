"""What exports write, in place of a name, on a row that is nobody's.

Each label is a whole cell, in lower case and without punctuation. But for `key`, none is a name:
Mean, Max, Min and Best are people too.
"""

import re

KEY_LABELS = (
    *("key", "answer key", "master key", "answer", "answers"),
    *("correct answer", "correct answers", "solution", "solutions"),
)
# These head a key's column in other languages. On a row, one could be a name.
OTHER_WORDS_FOR_KEY = (
    *("lösung", "lösungen", "antwort", "richtige antwort", "antwoord", "sleutel", "facit", "fasit"),
    *("svar", "réponse", "bonne réponse", "corrigé", "respuesta", "respuesta correcta", "clave"),
    *("resposta", "gabarito", "risposta", "soluzione", "vastaus", "odpowiedź", "klucz", "cevap"),
    *("odpověď", "válasz", "jawaban", "đáp án", "απάντηση", "ответ", "ключ"),
    *("答案", "正解", "정답"),
)
MAXIMUM_LABELS = (
    *("points possible", "possible points", "marks possible", "total possible", "points"),
    *("maximum", "max points", "max score", "max marks", "max question score"),
    *("maximum points", "maximum score", "maximum marks", "full marks", "out of"),
)
SUMMARY_LABELS = (
    *("average", "averages", "avg", "class average", "overall average", "group average"),
    *("class avg", "section average", "section avg"),
    *("average score", "class mean", "mean score", "median", "minimum", "highest", "lowest"),
    *("top score", "total", "totals", "standard deviation", "stdev", "std dev", "pass mark"),
    *("moyenne", "moyenne globale", "durchschnitt", "gesamtdurchschnitt", "mittelwert"),
    *("promedio", "gemiddelde", "среднее", "平均", "平均分", "平均点", "最高分", "最低分", "평균"),
)


def is_key_label(text: str) -> bool:
    """Does this label a key, as `KEY`, `Answer key:` and `Key B` do? `Key, Ed` is a name."""
    label = text.casefold().strip(" :")
    return label in KEY_LABELS or bool(re.fullmatch(r"(answer )?key \w", label))


def may_be_a_name(key_label: str) -> bool:
    return key_label.casefold().startswith("key")
