"""Write the grades as spreadsheets. A notebook that was not graded has blanks, and not zeros."""

from pathlib import Path

from tools.course.output import tables
from tools.course.output.tables import as_id
from tools.course.results import Result


def _reasons(result: Result) -> str:
    names: dict[str, list[str]] = {}
    for question in result.questions:
        if question.reason:
            names.setdefault(question.reason, []).append(question.name)
    lost = [f"{', '.join(questions)}: {reason}" for reason, questions in names.items()]
    return " | ".join(result.notes + lost)


def write(out: Path, results: list[Result], marks: dict[str, float]) -> None:
    """Write grades.csv, a row for each attempt, and questions.csv, a row for each question."""
    grades: list[tables.Row] = []
    questions: list[tables.Row] = []
    words = {True: "yes", False: "no", None: ""}
    for r in results:
        auto = auto_max = written = unmarked = total_max = 0.0
        for q in r.questions:
            score = r.score(q, marks)
            shown = ("" if score is None or not r.is_graded else score, q.points, q.reason)
            questions.append(
                (r.student, r.assignment, q.name, *shown, r.file, as_id(r.id), words[r.counts])
            )
            total_max += q.points
            if score is None:
                unmarked += q.points
            elif q.written:
                written += score
            else:
                auto, auto_max = auto + score, auto_max + q.points
        scores: tables.Row = (auto + written, total_max, auto, auto_max, written, unmarked)
        if not r.is_graded:
            scores = [""] * len(scores)
        sent = (as_id(r.id), r.email, r.submitted, words[r.late], r.attempt, words[r.counts])
        grades.append((r.student, r.assignment, *scores, r.file, _reasons(r), *sent))
    tables.write(
        out / "grades.csv",
        "student assignment score out_of auto auto_out_of written unmarked file reasons"
        " id email submitted late attempt counts",
        grades,
    )
    header = "student assignment question score out_of reason file id counts"
    tables.write(out / "questions.csv", header, questions)
