"""The three promises of an upload, on seeded classes whose truth is known."""

import random
import re
from collections import Counter

from gradebook_classes import FAULTS, Course, rates
from knownscore import InputError


def test_every_result_is_the_truth_or_a_stop(tmp_path):
    outcomes = Counter()
    for seed in range(500):
        rng = random.Random(f"faults {seed}")
        course = Course(seed, rng.sample(FAULTS, rng.choice([0, 0, 1, 1, 2])))
        if seed % 2:
            course.give_earlier_grades()
        if not course.can_be_told:
            continue
        truth = {student: course.truth(student) for student in course.students}
        try:
            text, result = course.upload(tmp_path)
        except InputError:
            has_fault = any(each.owner is not each.writer for each in course.papers)
            is_needed = has_fault or None in truth.values()
            outcomes["stop" if is_needed else "alarm"] += 1
            continue
        outcomes[course.system] += 1
        assert course.imported(text) == truth, seed
        check_everybody_is_accounted_for(course, truth, result.upload)
    assert outcomes.pop("alarm", 0) <= 1
    assert len(outcomes) == 6
    assert min(outcomes.values()) > 20


def check_everybody_is_accounted_for(course, truth, upload):
    summary = "\n".join(upload.account)
    counts = re.findall(r"(\d+) (?:new|raised|unchanged|kept|replaced)\b", summary)
    assert sum(map(int, counts)) == len(course.students) - len(course.absent)
    assert len(upload.table) == sum(truth[each] != each.held for each in course.students)
    assert len(upload.students_without_paper) == len(course.absent)
    absent = "".join(line for line in upload.account if line.startswith("Without a paper"))
    assert all(str(each.number) in absent and each.last in absent for each in course.absent)
    for student in course.students:
        if student.held == "EX" and student.rights:
            assert re.search(rf"{student.number}[^;]*(keeps|goes from) EX", summary)


def test_clean_classes_pass_and_an_absentees_id_is_caught(tmp_path):
    found = rates(200, 30, tmp_path) + rates(100, 240, tmp_path)
    assert found["clean"] <= 0.005 * 300
    assert found["caught"] >= 0.99 * 300
