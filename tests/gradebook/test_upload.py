"""An upload from small files, each with one problem. The right grades come with the samples."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import knownscore
from conftest import INPUTS
from knownscore import limits

TEST = "--items 40 --choices 4 --standard 50%"
T = f"{TEST} --grades 1,5.5,10"
KEYWORDS = {"items": 40, "choices": 4, "standard": "50%", "grades": "1,5.5,10"}
CANVAS = f"{T} --gradebook gradebook.csv --into Exam"
HEADER = "Student,ID,SIS User ID,SIS Login ID,Section,Exam (4412)"
RESIT = [
    '"Bakker, Noor",5005,0412349,nbakker,Biology 1,6.6',
    '"García, Inés",5001,0412345,igarcia,Biology 1,7.3',
    '"Müller, Zoë",5003,0412347,zmuller,Biology 1,8.5',
    '"Smit, Daan",5002,0412346,dsmit,Biology 1,6.0',
]


@pytest.fixture(autouse=True)
def samples(run, tmp_path):
    shutil.copytree(INPUTS / "gradebook", tmp_path, dirs_exist_ok=True)
    papers = Path("papers.csv").read_text("utf-8")
    Path("mended.csv").write_text(papers.replace("412351", "412347").replace("41*", "412"), "utf-8")


@pytest.fixture
def upload(run, write):
    """Upload papers to a list, each given as lines with a bar between."""

    def command(papers, students, options=T, head="id,name,correct", columns="id,name,Exam"):
        write("\n".join([head, *papers.split(" | ")]), "p.csv")
        write("\n".join([columns, *students.split(" | ")]), "g.csv")
        return run(f"score p.csv {options} --gradebook g.csv --into Exam")

    return command


def test_one_stop_lists_every_problem_and_writes_nothing(run):
    outcome = run(f"score papers.csv {CANVAS} -o upload.csv")
    assert outcome.status == 2
    assert not Path("upload.csv").exists()
    assert [line.strip() for line in outcome.err.splitlines() if "(04" in line] == [
        "Row 6: BAKKER NOOR (41*349). The name fits Bakker, Noor (0412349), who has no paper.",
        "Row 4: MULLER ZOE (412351). That id belongs to Jansen, Wei (0412351). The name fits "
        "Müller, Zoë (0412347), who has no paper.",
        "Jansen, Sanne (0412350): 5.10 would become 4.5.",
        "Peña, José (0412348): EX would become 5.1.",
    ]


def test_a_resit_keeps_the_better_grade_and_names_everybody(run):
    outcome = run(f"score mended.csv {CANVAS} --existing best")
    assert outcome.out.splitlines() == [HEADER, *RESIT]
    assert "3 new, 1 raised, 0 unchanged, 2 kept." in outcome.err
    *_, step, absent, kept = outcome.err.splitlines()
    assert "In Canvas" in step
    assert "Jansen, Sanne (0412350) keeps 5.10" in kept
    assert "Peña, José (0412348) keeps EX" in kept
    assert "Jansen, Wei (0412351)" in absent


@pytest.mark.parametrize("order", [range(7, -1, -1), [0, 5, 1, 2, 3, 6, 4]])
def test_moved_columns_give_the_same_upload(run, order):
    export = pd.read_csv("gradebook.csv", dtype=str)
    export.iloc[:, list(order)].to_csv("gradebook.csv", index=False)
    assert run(f"score mended.csv {CANVAS} --existing best").out.splitlines() == [HEADER, *RESIT]


def test_replacing_names_whose_grade_fell(run):
    outcome = run(f"score mended.csv {CANVAS} --existing replace")
    assert outcome.column("Exam (4412)") == ["6.6", "7.3", "4.5", "8.5", "5.1", "6.0"]
    assert "Jansen, Sanne (0412350) goes from 5.10 to 4.5" in outcome.err


def test_accepted_checks_still_name_the_papers(run):
    outcome = run(f"score papers.csv {CANVAS} --existing best --accept unmatched --accept wrong-id")
    assert outcome.column("SIS User ID") == ["0412345", "0412351", "0412346"]
    assert "Went by the id. Row 4: MULLER ZOE" in outcome.err
    assert "BAKKER NOOR (41*349)" in outcome.err.splitlines()[-1]


def test_python_gives_the_same_file_and_the_people_as_data():
    papers = pd.read_csv("papers.csv", dtype=str).replace("412351", "412347")
    options = {"gradebook": "gradebook.csv", "into": "Exam", "existing": "best", **KEYWORDS}
    with pytest.raises(knownscore.InputError, match="accept="):
        knownscore.score(papers, **options)
    result = knownscore.score(papers, accept="unmatched", **options)
    knownscore.save(result, "upload.csv")
    assert Path("upload.csv").read_text("utf-8").splitlines() == [HEADER, *RESIT[1:]]
    assert list(result.to_pandas()["Exam (4412)"]) == ["7.3", "8.5", "6.0"]
    assert result.upload.students_without_paper["id"].to_pylist() == ["0412349", "0412351"]
    assert result.upload.papers_without_student.to_pylist() == [
        {"row": 5, "id": "41*349", "name": "BAKKER NOOR"}
    ]
    assert result.record.fingerprint == knownscore.feedback(papers, **KEYWORDS).record.fingerprint
    for path, words in ("gradebook.csv", "is an input"), ("upload.xlsx", "Write .csv"):
        with pytest.raises(knownscore.InputError, match=words):
            knownscore.save(result, path)


def test_a_frame_can_be_the_gradebook():
    students = pd.DataFrame({"id": [7, 8], "Exam": [4.0, None]})
    papers = {"id": ["08", "07"], "correct": [31, 27]}
    result = knownscore.score(papers, gradebook=students, into="Exam", **KEYWORDS)
    assert result.table.to_pydict() == {"id": ["7", "8"], "Exam": ["6.0", "7.3"]}


def test_moodles_own_export_goes_back_by_address(run):
    scale = "--items 12 --choices 4 --standard 50% --grades 0,60,100 --out-of 10"
    both = "moodle-5.0.csv --gradebook moodle-5.0.csv"
    outcome = run(f'score {both} {scale} --column "Quiz 1" --into "Result 1"')
    lines = outcome.out.splitlines()
    assert lines[0] == (
        "First name,Last name,ID number,Email address,Result 1 (Real),"
        "Last downloaded from this course"
    )
    assert "Hana,Hill,00108,s108@example.org,100,1798909164" in lines
    assert "Fay,Fox,00106,S106.Fox@example.org,0,1798909164" in lines
    assert outcome.column("First name")[2:5] == ["Carl", "José", "Fay"]  # Eve was absent


def test_canvas_with_split_names(run):
    scale = "--items 12 --choices 4 --standard 50% --grades 0,60,100"
    both = "canvas-split-names.csv --gradebook canvas-split-names.csv"
    outcome = run(f'score {both} {scale} --column "Quiz 1" --into "Result 1"')
    assert outcome.out.startswith("LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Result 1")
    assert outcome.column("LastName") == list("ABCDFGH")
    run(f'score {both} {scale} --column "Quiz 1" --into "Quiz 1"').refuses("being scored")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (f"{T} --into Exam", "--into needs --gradebook"),
        (f"{T} --existing best", "--existing needs --gradebook"),
        (f"{T} --gradebook gradebook.csv", "needs --into"),
        (f"{TEST} --gradebook gradebook.csv --into Exam", "needs --grades"),
        (f"{CANVAS} --into Homework", "Give --into once"),
        (f"{CANVAS} --keep id", "--keep doesn't go"),
        (f"{CANVAS} --repeats all", "one grade for a student"),
        (f"{CANVAS} --existing worst", "best or replace"),
        (f"{CANVAS} --existing best -o upload.xlsx", "Write .csv"),
        (f"{CANVAS} --existing best --format json", "Write .csv"),
        (f"{CANVAS} --existing best -o gradebook.csv", "is an input"),
        (f"{T} --gradebook gradebook.csv --into Essay", "matches no column"),
        (f"{T} --gradebook gradebook.csv --into Section", "not one for grades"),
        (f"{T} --gradebook gradebook.csv --into Current", "Canvas passes over"),
        (f"{T} --gradebook nothing.csv --into Exam", "--gradebook: Can't read"),
        (f"{T} --gradebook moodle-5.0.csv --into Result", "No paper's id belongs"),
        (f"{TEST} --grades 0,60,100 --gradebook gradebook.csv --into Exam", "maximum of 10, but"),
    ],
)
def test_bad_input_writes_nothing(run, options, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run(f"score mended.csv {options}").refuses(words)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("name", ["gradebook", "into", "existing"])
def test_an_exam_file_refuses_the_options_of_one_run(run, write, name):
    write(f'{name} = "best"', "exam.toml")
    run(f"score mended.csv {T} --exam exam.toml").refuses(f"{name} is about one run")


def test_an_exam_files_keep_gives_way(run, write):
    write('keep = "id,grade"', "exam.toml")
    assert run(f"score mended.csv {CANVAS} --existing best --exam exam.toml").out.startswith(HEADER)


def test_zeros_count_where_they_tell_two_ids_apart(upload):
    students = "012,Ann Ash, | 12,Bo Birch, | 013,Cy Cedar,"
    assert upload("12,,31 | 012,,27 | 13,,35", students).column("Exam") == ["6.0", "7.3", "8.5"]
    upload("0012,,31 | 013,,35", students).refuses("Row 2", "single out")
    upload("12,,31 | 13,,35", students).refuses("Row 2", "single out")  # Ann's, without its zero?
    upload("13,,31 | 013,,35", students, f"{T} --repeats best").refuses("Row 2", "single out")


def test_an_id_that_two_students_have_gets_no_grade(upload):
    students = "7,Ann Ash, | 7,Bo Birch, | 8,Cy Cedar,"
    upload("7,Ann Ash,31 | 8,Cy Cedar,27", students).refuses("Row 2", "single out")


def test_columns_that_disagree_stop_the_run(upload):
    students = "11,a@x.edu, | 12,b@x.edu, | 13,c@x.edu, | 14,d@x.edu,"
    heads = {"head": "id,email,correct", "columns": "id,email,Exam"}
    papers = "11,a@x.edu,31 | 14,b@x.edu,27 | 13,c@x.edu,35"
    upload(papers, students, **heads).refuses("disagree on row 3")
    upload(papers.replace("c@", "cc@"), students, **heads).refuses("wrong-id", "Row 3")


def test_two_papers_go_by_repeats_unless_their_names_differ(upload):
    students = "7,Ann Ash, | 8,Bo Birch,"
    papers = "7,Ann Ash,31 | 8,Bo Birch,35 | 7,Ann Ash,27"
    upload(papers, students).refuses("--repeats best")
    assert upload(papers, students, f"{T} --repeats best").column("Exam") == ["7.3", "8.5"]
    assert upload(papers, students, f"{T} --repeats last").column("Exam") == ["6.0", "8.5"]
    guest = papers.replace("Ann Ash,27", "Cy Cedar,35")
    upload(guest, students, f"{T} --repeats best").refuses("Rows 2 and 4 have one id")


def test_a_second_paper_may_be_an_absent_namesakes(upload):
    students, papers = "7,Ann Ash, | 8,Ann Ash, | 9,Bo Birch,", "7,Ann Ash,31 | 7,Ann Ash,27"
    upload(papers, students, f"{T} --repeats best").refuses("fits Ann Ash (8), who has no paper")
    assert upload(papers, students, f"{T} --repeats best --accept wrong-id").column("id") == ["7"]


def test_a_resit_into_an_empty_column_is_questioned(upload):
    for held, is_questioned in ("-", True), ("4", False):
        outcome = upload("7,Ann Ash,31", f"7,Ann Ash, | 8,Bo Birch,{held}", f"{T} --existing best")
        assert ("export again" in outcome.err.splitlines()[-1]) == is_questioned


@pytest.mark.parametrize(
    ("paper", "writer", "owner"),
    [
        ("JAN JANSEN", "Jan Jansen", "Wei Jansen"),
        ("JANSEN S", "Sanne Jansen", "Wei Jansen"),
        ("LUKASZ OBRIEN", "Łukasz O'Brien", "Luk Ash"),
        ("王明", "明 王", "伟 王"),
    ],
)
def test_a_name_is_known_as_a_scanner_writes_it(upload, paper, writer, owner):
    students = f"7,{writer}, | 8,{owner}, | 9,Bo Birch,"
    upload(f"8,{paper},31 | 9,Bo Birch,27", students).refuses("wrong-id", f"fits {writer}")
    assert upload(f"7,{paper},31 | 9,Bo Birch,27", students).column("id") == ["7", "9"]


@pytest.mark.parametrize(
    ("grades", "held", "expected"),
    [
        ("1,5.5,10", "-", ["10.0"]),
        ("1,5.5,10", "0.00", ["10.0"]),
        ("1,5.5,10", '"9,50"', ["10.0"]),
        ("1,5.5,10", "10.00", []),
        ("1,5.5,10", "10.5", None),
        ("1,5.5,10", "N/A", None),
        ("1,5.5,10", "8%", None),
        ("6,4,1", "2", ["1"]),
        ("6,4,1", "0", None),
        ("A=80%,B=50%,F", "b", ["A"]),
        ("A=80%,B=50%,F", "A+", None),
        ("1=80%,2=50%,5", "2.00", ["1"]),
        ("1.3=80%,3.7=50%,5.0", "3.70", ["1.3"]),
        ("12=80%,02=50%,-3", '"2,0"', ["12"]),
    ],
)
def test_what_a_perfect_paper_does_to_a_cell(upload, grades, held, expected):
    outcome = upload("7,Ann Ash,40", f"7,Ann Ash,{held}", f"{TEST} --grades {grades}")
    if expected is None:
        outcome.refuses("would lose")
    else:
        assert outcome.column("Exam") == expected


def test_those_without_a_grade_are_named_with_the_reason(upload):
    outcome = upload(
        "7,Ann Ash,31 | 8,Bo Birch,pending | 9,Cy Cedar,EX | 5,Ed Elm,",
        "7,Ann Ash, | 8,Bo Birch,4 | 9,Cy Cedar, | 6,Di Dale, | ,Flo Fir, | ,Average,4",
    )
    assert outcome.column("id") == ["7"]
    assert outcome.err.splitlines()[-4:] == [
        "Not yet marked, so keeping what they have (1): Bo Birch (8).",
        "Without a paper, so without a grade (2): Di Dale (6); Flo Fir.",
        "Excused, so without a grade (1): Cy Cedar (9).",
        "Not in the gradebook, and without a grade (1): Ed Elm (5).",
    ]


def test_headings_in_another_language(upload):
    heads = {"head": "Matrícula,Aluno,correct", "columns": "Matrícula,Aluno,Exam"}
    options = f"{T} --id-column Matrícula --name-column Aluno"
    students = "17,Ann Ash, | 18,Bo Birch,"
    outcome = upload("17,Ann Ash,31", students, options, **heads)
    assert outcome.out == "Matrícula,Aluno,Exam\n17,Ann Ash,7.3\n"
    upload("18,Ann Ash,31", students, options, **heads).refuses("wrong-id")
    upload("17,Ann Ash,31", students, columns="Matrícula,Aluno,Exam").refuses("No heading")


def test_the_id_0_is_not_that_of_a_student_without_one(upload):
    heads = {"columns": "id,email,Exam"}
    upload("7,,31 | 0,,12", "7,a@x.edu, | ,b@x.edu,", **heads).refuses("unmatched", "Row 3")


def test_a_plain_list_with_canvass_headings_is_no_canvas(upload):
    outcome = upload("7,Ann Ash,31", "b,Ann Ash,7,4,", columns="Section,Student,ID,Homework,Exam")
    assert (outcome.out, "Canvas" in outcome.err) == ("Student,ID,Exam\nAnn Ash,7,7.3\n", False)


def test_a_workbooks_percentages_are_not_low_grades_and_its_sheet_is_found(run, write):
    with pd.ExcelWriter("g.xlsx") as book:
        pd.DataFrame({"id": [7, 8], "Present": [3, 4]}).to_excel(
            book, sheet_name="Days", index=False
        )
        pd.DataFrame({"id": [7, 8], "Exam": [0.95, 1]}).to_excel(
            book, sheet_name="All", index=False
        )
    write("id,correct\n7,31\n8,27\n")
    line = f"score class.csv {TEST} --grades 0,55,100 --gradebook g.xlsx --into Exam"
    run(line).refuses("2 students would lose")


def test_the_scored_item_is_refused_in_any_of_its_forms(run, write, upload):
    export = Path("moodle-5.0.csv").read_text("utf-8").replace("Result 1 (Real)", "Quiz 1 (Letter)")
    both = f"{write(export)} --gradebook class.csv --column Quiz\\ 1\\ Real --into Letter"
    run(f"score {both} --out-of 10 --items 12 --choices 4 --grades P=50%,F").refuses("being scored")
    heads, options = (
        {"head": "id,name,Exam", "columns": "id,name,Exam,Remark"},
        f"{T} --column Exam",
    )
    upload(
        "7,Ann Ash,3 | 8,Bo Birch,31", "7,Ann Ash,3, | 8,Bo Birch,31,", options, **heads
    ).refuses("being scored")
    assert upload("7,Ann Ash,31", "7,Ann Ash,,", options, **heads).column("Exam") == ["7.3"]


@pytest.mark.parametrize("address", ["", "b@x.edu"])
def test_the_importer_must_be_able_to_tell_who_a_row_is(upload, address):
    columns = "ID number,Email address,Exam (Real),Last downloaded from this course"
    students = f"7,{address},-,1 | 8,b@x.edu,9.00,1"
    upload("7,,31", students, columns=columns).refuses("Moodle finds a student by")


def test_a_second_attempt_under_a_relatives_id(upload):
    papers, students = "7,Ann Ash,20 | 8,Ann Ash,38", "7,Ann Ash, | 8,Bo Ash,"
    upload(papers, students, f"{T} --repeats best").refuses("wrong-id", "Row 3")


def test_an_attempt_that_waits_is_counted_and_named(upload):
    papers, students = (
        "7,Zoë Ash,31 | 7,ZOE ASH,pending | 8,Bo Birch,27",
        "7,Zoë Ash, | 8,Bo Birch,",
    )
    upload(papers, students).refuses("more than one paper")
    outcome = upload(papers, students, f"{T} --repeats last")
    assert outcome.column("Exam") == ["7.3", "6.0"]
    assert "3 attempts by 2 examinees" in outcome.err
    assert "not yet marked (1): ZOE ASH (7)" in outcome.err


def test_a_title_a_footer_and_ids_that_count_from_one(run, write):
    write("id,correct\n1,31\n2,27\n")
    rows = "Email,who@x.edu,\nRoll no,Email,Exam\n1,a@x.edu,\n2,b@x.edu,\nPoints Possible,,{}\n"
    line = f"score class.csv {T} --into Exam --gradebook"
    assert run(line, write(rows.format(10), "g.csv")).column("Exam") == ["7.3", "6.0"]
    run(line, write(rows.format(100), "g.csv")).refuses("maximum of 100")


def test_text_stays_text(upload):
    assert upload("7,,31", "7,=1+1,").column("name") == ["'=1+1"]
    upload("=7,,31", "=7,Ann Ash,").refuses("formula")


def test_a_gradebook_past_the_limit_is_refused(upload, monkeypatch):
    monkeypatch.setattr(limits, "STUDENTS", limits.STUDENTS._replace(most=1))
    upload("7,Ann Ash,31", "7,Ann Ash, | 8,Bo Birch,").refuses("The limit is 1 ")
