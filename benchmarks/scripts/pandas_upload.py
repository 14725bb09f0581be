"""pandas_upload.py TABLE PAPERS EXPORT OUTPUT: grades for Canvas, by id and with no checks."""

import sys

import pandas as pd

who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
grades = pd.read_parquet(sys.argv[1], columns=["n_correct", "grade"])
papers = pd.read_csv(sys.argv[2], usecols=["id", "correct"], dtype={"id": str})
students = pd.read_csv(sys.argv[3], usecols=who, dtype=str, skiprows=[1])
graded = papers.merge(grades, left_on="correct", right_on="n_correct")
upload = students.merge(graded, left_on="SIS User ID", right_on="id")[[*who, "grade"]]
upload.rename(columns={"grade": "Exam (2)"}).to_csv(sys.argv[4], index=False)
