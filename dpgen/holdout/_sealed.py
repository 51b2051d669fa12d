"""A holdout that makes decisions cheaply, and pays for all that it says in wider intervals."""

import json
import math
import os
import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from typing import Any, NamedTuple

import numpy as np

from dpgen._support import checks, tables
from dpgen.bounds import Interval
from dpgen.holdout._custody.comparison import require_no_stray_text
from dpgen.holdout._custody.data import DataSet
from dpgen.holdout._custody.evaluation import Reading, WrongLabels, WrongValues, as_table
from dpgen.holdout._custody.record import Entry
from dpgen.holdout._custody.unseen import unseen
from dpgen.holdout._mechanism import Mechanism
from dpgen.holdout._metrics import Question, scorer, standard_error
from dpgen.holdout.answers import Request, RequestFailed, SealedHistory

# With an interruption, these are the four ways in which a request can end without an answer.
_FAULTS: dict[type[BaseException], str] = {
    WrongLabels: "does not fit the holdout's labels: one may have text where the other has "
    "numbers, or scores may stand in place of labels. A model with no classes_ is taken to have "
    "the classes 0 and 1",
    WrongValues: "gave NaN, or values of the wrong shape or kind, on the holdout",
    BaseException: "raised an error on the holdout. The error is withheld, since it could quote "
    "the rows. Common causes are a category or a missing value that training never met, and a "
    "scorer or metric that does not suit the model",
}


class _State(NamedTuple):
    requests: int = 0
    mishaps: int = 0
    yeses: int = 0
    noes: int = 0
    reports: int = 0
    cost: float = 0.0


class SealedHoldout(Mechanism[_State]):
    """A holdout for tuning. It chooses between models, and then says how good your choice is.

    Everything that it says has a cost, in nats, and later intervals widen to pay for it. A decision
    costs a few nats at most, and an interval 10 or 20, so decide often and report seldom. It needs
    no training set, and it is never exhausted. Derived in the book, after Dwork, Feldman, Hardt,
    Pitassi, Reingold and Roth (2015) and Blum and Hardt (2015).

    Parameters
    ----------
    holdout : (X, y)
        Arrays, frames or sparse matrices, which are copied. The rows must be i.i.d., and unseen by
        you and your models. A model must predict each row from that row alone, and keep nothing.
    confidence : float
        The probability that all the intervals ever reported hold together.
    ledger : path, optional
        A file that keeps the cost across restarts and shares it between processes.
    text : list, optional
        The columns that look like numbers and were text in training too, such as postcodes. Any
        other such column is refused, since one stray "?" can turn a column of numbers into text.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.tree import DecisionTreeClassifier as Tree
    >>> rng = np.random.default_rng(0)
    >>> X = rng.random((22_000, 2))
    >>> y = (X.min(axis=1) > 0.3) ^ (rng.random(22_000) < 0.1)
    >>> trees = [Tree(max_depth=d).fit(X[:2000], y[:2000]) for d in (1, 2, 20)]
    >>> holdout = SealedHoldout((X[2000:], y[2000:]))
    >>> holdout.best(trees)
    1
    >>> low, high = holdout.report(trees[1])
    >>> print(f"{low:.2f} {high:.2f}")
    0.10 0.11
    """

    __slots__ = ()
    _KIND = "SealedHoldout"

    def __init__(
        self,
        holdout: tuple[Any, Any],
        confidence: float = 0.95,
        ledger: str | os.PathLike[str] | None = None,
        *,
        text: Collection[Any] = (),
    ) -> None:
        if not isinstance(holdout, tuple) or len(holdout) != 2:
            length = f" of {len(holdout)}" if isinstance(holdout, tuple) else ""
            raise TypeError(f"holdout must be a tuple (X, y), got {type(holdout).__name__}{length}")
        data = DataSet("holdout", holdout)
        labels = as_table(data.parts[1])
        tables.require_labels("y", holdout[1] if isinstance(holdout[1], list) else labels)
        if len(found := max(map(tables.kinds, labels.T), key=len)) > 1:
            raise ValueError(f"y must hold labels of one kind, got {' and '.join(sorted(found))}")
        if not isinstance(text, list | tuple | Set):
            raise TypeError(f"text must be a list of columns, got {reprlib.repr(text)}")
        require_no_stray_text(data, text)
        parameters = {"confidence": checks.one(checks.confidence, "confidence", confidence)}
        super().__init__(data, parameters, ledger, _State(), key=b"")

    def best(self, models: Iterable[Any], scoring: Any = "accuracy", *, name: str = "") -> int:
        """The position of the model with the highest score, or of the first if several tie.

        Choosing among m models costs about ln(m) nats.

        Parameters
        ----------
        models : list of fitted models
            Any objects that `scoring` accepts. For accuracy they need only a `predict` method.
        scoring : str, callable or None
            As in scikit-learn: a scorer's name, a function ``scorer(model, X, y)``, or None for the
            model's own `score`. Higher is better. Only "accuracy" is known without scikit-learn.
        name : str
            A note for the `history`.

        Raises
        ------
        RequestFailed
            If a model fails on the holdout. That costs a few nats, and the holdout stays open.
        """
        is_list = isinstance(models, Iterable) and not isinstance(models, Mapping | Set | str)
        if not is_list or hasattr(models, "fit"):
            raise TypeError(f"models must be a list of fitted models, got {type(models).__name__}")
        named = {f"models[{position}]": model for position, model in enumerate(models)}
        if not named:
            raise ValueError("models must hold at least one model, got none")
        score = scorer(scoring, named, self._holdout)

        def measure(model: Any, state: _State) -> float:
            return float(np.mean(score(model)))

        def decide(scores: list[float], state: _State) -> tuple[int, float]:
            return int(np.argmax(scores)), math.log(len(named))

        return self._request("best", [f"best of {len(named)}"], name, named, measure, decide)

    def beats(
        self,
        challenger: Any,
        champion: Any,
        scoring: Any = "accuracy",
        *,
        margin: float | None = None,
        name: str = "",
    ) -> bool:
        """Whether `challenger` scores higher than `champion` on the holdout, by more than a margin.

        The usual answer is nearly free, and the rare one costs a few nats. The margin is there to
        keep "yes" rare. This is a decision and not a test: to show that one model is truly better,
        use `report` with `against`.

        Parameters
        ----------
        challenger, champion, scoring, name
            As for `best`.
        margin : float, optional
            In the units of the score. For accuracy the default is the standard error of the paired
            difference. Other scorers give no value for each row, so a rough stand-in is used:
            ``sqrt(s * (1 - s) / n) / 2`` if the champion's score s is in [0, 1], and otherwise
            ``abs(s) / sqrt(n) / 4``. No margin can make an interval invalid.
        """
        named = {"challenger": challenger, "champion": champion}
        score = scorer(scoring, named, self._holdout)
        if margin is not None:
            margin = checks.one(checks.non_negative_finite, "margin", margin)

        def decide(scores: list[Any], state: _State) -> tuple[bool, float]:
            new, old = scores
            needed = standard_error(new, old, self._holdout.rows) if margin is None else margin
            yes = float(np.mean(new)) > float(np.mean(old)) + needed
            alike = state.yeses if yes else state.noes
            return yes, -math.log((alike + 1 / 2) / (state.yeses + state.noes + 1))

        return self._request("beats", ["beats"], name, named, lambda m, _: score(m), decide)

    def report(
        self,
        model: Any,
        metric: str | Callable[[Any, Any, Any], Any] = "error",
        *,
        group: Callable[[Any], Any] | None = None,
        against: Any = None,
        clip: tuple[float, float] | None = None,
        pos_label: Any = None,
        name: str = "",
    ) -> Interval:
        """An interval for a model's metric on the population. For several, use `report_many`.

        On n rows an error or an accuracy costs ln(n + 1) nats, and anything else about twice that.
        Only later reports pay.

        Parameters
        ----------
        model : fitted model
            It may depend in any way on the earlier answers.
        metric : str or callable
            "error", "accuracy", "precision", "recall", "f1", "auc" (or "roc_auc"), "log_loss",
            "mae", or a function ``loss(model, X, y)`` that gives one number for each row.
        group : callable, optional
            ``group(X)`` is True for the rows that count. It must judge each row by itself.
        against : fitted model, optional
            Report the metric of `model` minus that of this model.
        clip : (low, high)
            Required for "log_loss", "mae" and a function. Each row's loss is clipped to this range,
            and the interval is for the mean of the *clipped* loss. Choose it without the holdout.
        pos_label : label, optional
            The positive class for precision, recall, F1 and AUC, by default 1. It is required if
            there are more than two classes, and is then set against all the others. A model with no
            `classes_` is taken to have the classes 0 and 1.
        name : str
            A note for the `history`.

        Returns
        -------
        Interval
            With `low` and `high`. It is the metric's whole range if no row bears on it.

        Raises
        ------
        RequestFailed
            As for `best`.
        """
        question = Question(model, metric, group, against, clip, pos_label)
        return self._report({question.label: question}, name)[question.label]

    def report_many(
        self, model: Any, metrics: Iterable[str] | Mapping[str, Any], *, name: str = ""
    ) -> dict[str, Interval]:
        """Several intervals at once. They are narrower than if each had to pay for those before it.

        Parameters
        ----------
        model, name
            As for `report`.
        metrics : list or dict
            The names of metrics, or a dictionary from your own labels to the arguments of `report`,
            as in ``{"F1": "f1", "gain": {"metric": "accuracy", "against": old}}``.
        """
        if isinstance(metrics, str) or not isinstance(metrics, Iterable):
            raise TypeError(f"metrics must be a list or a dict, got {metrics!r}")
        questions = {}
        for label, asked in (
            metrics.items() if isinstance(metrics, Mapping) else ((m, m) for m in metrics)
        ):
            _require_text("each label in metrics", label)
            options = asked if isinstance(asked, Mapping) else {"metric": asked}
            for option in options:
                checks.choice(f"each key in metrics[{label!r}]", option, Question.OPTIONS)
            questions[label] = Question(model, **options)
        if not questions:
            raise ValueError("metrics must hold at least one metric, got none")
        return self._report(questions, name)

    @property
    def cost(self) -> float:
        """The nats spent so far, by all who share the ledger."""
        return self._current().cost

    @property
    def history(self) -> SealedHistory:
        """Every request so far, with its answer and its cost. Print it for a table."""
        count = self._current().requests
        numbered = enumerate(self._record.entries[:count], 1)
        return SealedHistory(row for number, entry in numbered for row in _rows(number, entry))

    def _report(self, questions: Mapping[str, Question], name: str) -> dict[str, Interval]:
        n, beta = self._holdout.rows, 1 - self._parameters["confidence"]

        def measure(asked: list[Question], state: _State) -> list[Interval]:
            turn = state.reports + 1
            level = math.log(turn * (turn + 1) * len(asked) / beta) + state.cost
            reading = Reading(self._holdout)
            return [question.answer(reading, level) for question in asked]

        def decide(found: list[list[Interval]], state: _State) -> tuple[list[Interval], float]:
            return found[0], sum(math.log(each.possible_answers(n)) for each in questions.values())

        subject = {"the model, or a function given with it,": list(questions.values())}
        intervals = self._request("report", list(questions), name, subject, measure, decide)
        return dict(zip(questions, intervals, strict=True))

    def _request(
        self,
        kind: str,
        labels: list[str],
        name: str,
        subjects: Mapping[str, Any],
        measure: Callable[[Any, _State], Any],
        decide: Callable[[list[Any], _State], tuple[Any, float]],
    ) -> Any:
        """Measure each subject unseen, and release what `decide` makes of that, at its price.

        A price is -ln of a probability that is fixed before the holdout is read. Those of all the
        ways in which one request can end must sum to at most 1.
        """
        _require_text("name", name)
        released: Any = None

        def entry(outcome: Any, state: _State, price: float, answer: Any = None) -> Entry:
            mishap = (state.mishaps + 1 / 4) / (state.requests + 4)
            chance = 1 - mishap if outcome == "spent" else mishap / (len(_FAULTS) + 1)
            request = {"kind": kind, "labels": labels, "name": name, "answer": answer}
            return Entry(outcome, detail=json.dumps(request | {"cost": price - math.log(chance)}))

        def answer(state: _State) -> Entry:
            nonlocal released
            found: list[Any] = []
            fault = unseen(lambda: found.extend(measure(each, state) for each in subjects.values()))
            if fault is None:
                released, price = decide(found, state)
                return entry("spent", state, price, released)
            released = len(found), _FAULTS.get(fault, _FAULTS[BaseException])
            return entry("failed", state, math.log(len(subjects)))

        ended = self._consult(lambda state: entry("interrupted", state, 0), answer)
        if ended.outcome == "spent":
            return released
        position, reason = released
        raise RequestFailed(
            f"{list(subjects)[position]} {reason}. Try it on rows of your own. This request cost "
            f"{_detail(ended)['cost']:.1f} nats, and the holdout stays open.",
            position,
        )

    def _after(self, state: _State, entry: Entry) -> _State:
        request = _detail(entry)
        return _State(
            requests=state.requests + 1,
            mishaps=state.mishaps + (entry.outcome != "spent"),
            yeses=state.yeses + (request["answer"] is True),
            noes=state.noes + (request["answer"] is False),
            reports=state.reports + (request["kind"] == "report"),
            cost=state.cost + request["cost"],
        )

    def __repr__(self) -> str:
        state = self._current()
        return (
            f"<{self._KIND} on {self._holdout.rows:,} rows: {state.requests} asked, "
            f"{state.cost:.1f} nats spent, confidence={self._parameters['confidence']}>"
        )


def _require_text(name: str, value: Any) -> None:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, got {reprlib.repr(value)}")
    if not value.isprintable():
        raise ValueError(f"{name} must be one line of printable text, got {value!r}")


def _detail(entry: Entry) -> dict[str, Any]:
    return json.loads(entry.detail or "")


def _rows(number: int, entry: Entry) -> Iterator[Request]:
    request = _detail(entry)
    labels, answer = request["labels"], request["answer"]
    for position, label in enumerate(labels):
        shown = answer if entry.outcome == "spent" else entry.outcome
        told = (None, *answer[position]) if isinstance(answer, list) else (shown, None, None)
        yield Request._make((number, request["name"], label, *told, request["cost"] / len(labels)))
