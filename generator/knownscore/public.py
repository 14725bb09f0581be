"""The library's functions. Each imports what it needs, so that a look-up never waits for Arrow."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, Unpack

from knownscore.errors import for_python
from knownscore.exam_file import with_exam
from knownscore.files.write_file import remember_inputs
from knownscore.model.exam import Exam
from knownscore.model.lookup import Score, score_of
from knownscore.model.planning import Plan, PlanOptions
from knownscore.model.request import Request, TableOptions
from knownscore.model.settings import ListOptions, ReportOptions, SheetOptions
from knownscore.options import KeyOptions, helps

if TYPE_CHECKING:
    import pyarrow as pa

    from knownscore.analysis.report import Report
    from knownscore.scoring.feedback import Feedback
    from knownscore.scoring.scores import Scores

P = ParamSpec("P")
T = TypeVar("T")


def takes(declaration: Any) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Give a function's `**options` a signature, a docstring and the exam file's settings."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        *own, _ = inspect.signature(function).parameters.values()
        declared, kind = helps(declaration), inspect.Parameter.KEYWORD_ONLY
        keywords = [inspect.Parameter(name, kind, default=None) for name in declared]
        signature = inspect.Signature([*own, *keywords])

        @wraps(function)
        def checked(*arguments: Any, **given: Any) -> T:
            named = signature.bind(*arguments, **given).arguments  # it refuses a misspelt keyword
            options = with_exam(function.__name__, given, declared, named.get("data"))
            return function(*arguments, **options)

        lines = (f"    {name}: {for_python(each.text)}" for name, each in declared.items())
        checked.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", *lines])
        checked.__signature__ = signature  # type: ignore[attr-defined]
        return checked

    return decorate


def with_test_of_key(options: KeyOptions) -> Any:
    """The options, with the test that their key describes in its place."""
    if "key" not in options:
        return options
    from knownscore.pages.facts import keyed_name
    from knownscore.reading.key_file import keys_of_one_test

    key, *others = keys_of_one_test(options)
    exam = Exam(key.exam.kinds, keyed_name(key.exam, key, by_name=not others))
    rest = {name: v for name, v in options.items() if name not in ("key", "items", "choices")}
    return rest | {"mix": exam}


@takes(TableOptions)
def lookup(n_correct: int, **options: Unpack[TableOptions]) -> Score:
    """The expected number of items known, given the number right.

    >>> lookup(5, items=20, choices=4).known
    Fraction(1859, 1206)
    """
    return score_of(n_correct, with_test_of_key(options))


@takes(TableOptions)
def build_table(**options: Unpack[TableOptions]) -> "pa.Table":
    """A row for every number right of every test. `items` and `choices` can be lists or ranges.

    >>> build_table(items=range(1, 51), choices=[2, 3, 4, 5]).num_rows
    5300
    """
    from knownscore.table.build import tabulate

    return remember_inputs(tabulate(Request.parse(with_test_of_key(options))), options)


@takes(PlanOptions)
def plan(**options: Unpack[PlanOptions]) -> "pa.Table":
    """How often tests give a wrong verdict. Without `items`, the shortest test for each `choices`.

    >>> plan(choices=4, standard="50%").select(["n_items", "pass_mark"]).to_pylist()
    [{'n_items': 71, 'pass_mark': 45}]
    """
    from knownscore.table.plan import plan_rows

    return remember_inputs(plan_rows(Plan.make(with_test_of_key(options)), "doubles"), options)


@takes(ListOptions)
def score(data: Any, **options: Unpack[ListOptions]) -> "Scores":
    """Score a class. `data` and the keys are paths, or pyarrow, pandas or Polars tables.

    After several corrections, `original_key` is a list of all the earlier keys. With `gradebook`,
    the result's `table` is the file to upload, and its `upload` says who is not in it.

    >>> score({"id": ["007"], "correct": [15]}, items=20, choices=4).table["known_rounded"][0]
    <pyarrow.StringScalar: '13.00'>
    """
    from knownscore.output import in_a_notebook
    from knownscore.scoring.hand_in import class_to_write

    return replace(class_to_write(data, options), to_html=in_a_notebook)


@takes(ReportOptions)
def report(data: Any, **options: Unpack[ReportOptions]) -> "Report":
    """Report on a class, read as `score` reads it. `out_of` without a test means any points."""
    from knownscore.analysis.report import report_on
    from knownscore.output import in_a_notebook

    return replace(report_on(data, options), to_html=in_a_notebook)


@takes(SheetOptions)
def feedback(data: Any, **options: Unpack[SheetOptions]) -> "Feedback":
    """Score a class as `score` does, for a sheet to each examinee. Give the result to `save`."""
    from knownscore.scoring.feedback import feedback_for

    return feedback_for(data, options)
