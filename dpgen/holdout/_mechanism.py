"""The order in which every mechanism charges and answers, and the budget that two of them share."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from dpgen._support import checks
from dpgen.holdout._custody.accounts import Account
from dpgen.holdout._custody.comparison import require_comparable
from dpgen.holdout._custody.data import DataSet
from dpgen.holdout._custody.evaluation import Query, holdout_mean, mistakes, training_mean
from dpgen.holdout._custody.fingerprint import Fingerprint
from dpgen.holdout._custody.record import Entry, Record
from dpgen.holdout._custody.unseen import with_cleanup
from dpgen.holdout.answers import Answer, BudgetExhausted, History

State = TypeVar("State")


class Mechanism(ABC, Generic[State]):
    """A holdout and its record. The state is a function of the record's entries alone."""

    # Slots make `mechanism.sigma = 0.1` an error, where it would otherwise silently do nothing.
    __slots__ = ("_account", "_during", "_holdout", "_lock", "_parameters", "_settled")
    _KIND: str

    def __init__(
        self, holdout: DataSet, parameters: dict[str, float], ledger: Any, start: State, key: bytes
    ) -> None:
        self._holdout, self._parameters, self._lock = holdout, parameters, threading.RLock()
        self._settled = 0, start
        self._during: State | None = None  # The state that a query under way began in.
        record, settings = Record(key), [f"{name}={value}" for name, value in parameters.items()]
        if ledger is not None:
            from dpgen.holdout._custody.ledger import Ledger  # Some builds of Python lack sqlite3.

            record = Ledger(ledger, self._KIND, parameters, Fingerprint(holdout), key)
            settings.append(f"ledger={str(record.path)!r}")
        self._account = Account(
            holdout.identity, f"{self._KIND}(..., {', '.join(settings)})", record
        )

    @property
    def _record(self) -> Record:
        return self._account.record

    @abstractmethod
    def _after(self, state: State, entry: Entry) -> State:
        """The state once this entry is counted."""

    def _current(self) -> State:
        with self._lock:
            if self._during is not None:
                return self._during
            self._record.refresh()
            return self._replayed()

    def _replayed(self) -> State:
        count, state = self._settled
        for number, entry in enumerate(self._record.entries[count:], count + 1):
            state = self._after(state, entry)
            if number <= self._record.settled:
                self._settled = number, state
        return state

    def _consult(
        self,
        pay: Callable[[State], Entry],
        answer: Callable[[State], Entry],
        prepare: Callable[[State], object] = lambda state: None,
    ) -> Entry:
        """Record `pay`'s entry first. If `answer` is interrupted or killed, that entry stands.

        `prepare` may run the user's code, but not on the holdout. It keeps nobody waiting.
        """
        state: State

        def consult() -> Entry:
            self._during = state
            prepare(state)
            self._account.open()
            return self._record.take_turn(pay_now, lambda: answer(state))

        def pay_now() -> Entry:
            nonlocal state
            state = self._replayed()  # Another process may have asked meanwhile.
            return pay(state)

        with self._lock:
            if self._during is not None:
                raise RuntimeError("a query must not itself query the mechanism")
            state = self._current()
            return with_cleanup(consult, lambda: setattr(self, "_during", None))

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(
            f"copying or pickling a {self._KIND} would fork its budget. To keep it, or to share "
            "it between processes, create it with ledger=path in each."
        )


class Tally(NamedTuple):
    queries: int = 0
    spent: int = 0
    last: str = ""
    log_outcomes: float = 0.0  # For Guess and Check: ln of the product of the misses' grid sizes.


_CLOSING = {
    "failed": "a query failed on the holdout, or gave the wrong shape there. That is itself a "
    "fact about the holdout, so the error is withheld and the mechanism is closed for good",
    "stopped": "the holdout could not confirm a guess, and has too few rows for another answer "
    "within the tolerance",
}


class BudgetedMechanism(Mechanism[Tally]):
    """A mechanism that tries each query on a training set, and that can run out."""

    __slots__ = ("_train",)

    def __init__(
        self, train: Any, holdout: Any, parameters: dict[str, float], ledger: Any, key: bytes
    ) -> None:
        self._train, sealed = DataSet("train", train), DataSet("holdout", holdout)
        given = [data if isinstance(data, tuple) else (data,) for data in (train, holdout)]
        if list(map(id, given[0])) == list(map(id, given[1])):
            raise ValueError("holdout must be independent of train, got the same object for both")
        require_comparable(self._train, sealed)
        super().__init__(sealed, parameters, ledger, Tally(), key)

    @property
    def queries(self) -> int:
        """How many queries have reached the holdout."""
        return self._current().queries

    @property
    def spent(self) -> int:
        """How many queries were hits or misses. One that ended without an answer counts too."""
        return self._current().spent

    @property
    def remaining(self) -> int:
        """How many more hits or misses could be answered, if they came at once."""
        tally = self._current()
        return 0 if self._refusal(tally) else self._affordable(tally)

    @property
    def exhausted(self) -> bool:
        """Whether every further query will raise `BudgetExhausted`."""
        return bool(self._refusal(self._current()))

    @property
    def history(self) -> History:
        """Every answer released so far, by all who share the ledger."""
        count = self._current().queries
        entries = self._record.entries[:count]
        return History(_released(entry) for entry in entries if entry.value is not None)

    @abstractmethod
    def _answer(self, tally: Tally, holdout_mean: float, guess: float) -> Entry:
        """Decide what to release."""

    @abstractmethod
    def _affordable(self, tally: Tally) -> int:
        """`remaining`, for a mechanism that is still open."""

    def _refusal(self, tally: Tally) -> str:
        """Why no query can be answered, or the empty string."""
        return _CLOSING.get(tally.last, "")

    def _after(self, tally: Tally, entry: Entry) -> Tally:
        spent = tally.spent + (entry.outcome != "free")
        return tally._replace(queries=tally.queries + 1, spent=spent, last=entry.outcome)

    def _refuse_if(self, reason: str) -> None:
        if reason:
            raise BudgetExhausted(f"{self._KIND} answers no more queries: {reason}.")

    def _ask(self, query: Query, guess: float | None = None, trial: Query | None = None) -> Answer:
        if not callable(query):
            raise TypeError(f"the query must be a function, got {type(query).__name__}")
        guess = None if guess is None else checks.one(checks.unit, "guess", guess)
        training: float

        def try_out(tally: Tally) -> None:
            nonlocal training
            self._refuse_if(self._refusal(tally))
            training = training_mean(trial or query, self._train)

        def pay(tally: Tally) -> Entry:
            self._refuse_if(self._refusal(tally))
            return Entry("interrupted")

        def answer(tally: Tally) -> Entry:
            mean = holdout_mean(query, self._holdout)
            if mean is None:
                return Entry("failed")
            return self._answer(tally, mean, training if guess is None else guess)

        entry = self._consult(pay, answer, try_out)
        self._refuse_if(_CLOSING.get(entry.outcome, ""))
        return _released(entry)

    def _ask_error(self, model: Any, guess: float | None = None) -> Answer:
        if len(self._train.parts) != 2:
            raise TypeError(f"error needs (X, y) data sets, got {self._train.layout()}")
        if not callable(getattr(model, "predict", None)):
            raise TypeError(f"model must have a predict method, got {type(model).__name__}")

        def loss(strict: bool) -> Query:
            return lambda data: mistakes(model.predict(data[0]), data[1], strict=strict)

        return self._ask(loss(strict=False), guess, loss(strict=True))

    def __repr__(self) -> str:
        tally = self._current()
        settings = ", ".join(f"{name}={value:.6g}" for name, value in self._parameters.items())
        left = "exhausted" if self._refusal(tally) else f"{self._affordable(tally)} remaining"
        return (
            f"<{self._KIND} on {self._holdout.rows:,} rows: {tally.queries} asked, "
            f"{tally.spent} spent, {left}\n {settings}>"
        )


def _released(entry: Entry) -> Answer:
    return Answer._make((entry.value, entry.low, entry.high, entry.outcome == "spent"))
