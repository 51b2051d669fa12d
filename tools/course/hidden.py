"""What the assignments' hidden tests are written with. It runs inside the students' kernels.

A right answer can fail only through `frequency` or `distribution`, or through a notebook's visible
`expect_share`. Each rests on an inequality that holds at every sample size, with its level set to
`FALSE_FAILURE`, so by the union bound k such checks fail a right answer with probability at most
k times that. `make test` counts k.

Their messages go to students, so each says what was seen and guesses at no cause.
"""

import hashlib
import math
import os
import reprlib
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tools.course import SEED_VARIABLE

FALSE_FAILURE = 1e-9
UNSETTLED = "The checker could not settle your answer"
_NATS = math.log(2 / FALSE_FAILURE)

Test = Callable[[np.random.Generator], None]


def generator(name: str) -> np.random.Generator:
    """The inputs of the test `name`: fixed by the instructor's seed, and the same for everyone."""
    seed = os.environ.get(SEED_VARIABLE, "")
    digest = hashlib.sha256(f"{seed}\n{name}".encode(errors="replace")).digest()
    return np.random.default_rng(int.from_bytes(digest))


def test(body: Test) -> None:
    """Run the decorated test at once, and fail it if the answer calls `dpgen` under any alias.

    It must work out the expected values without `dpgen`.
    """
    borrowed: list[str] = []

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        module = frame.f_globals.get("__name__") or ""
        if module == "dpgen" or module.startswith("dpgen."):
            borrowed.append(module)

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        body(generator(body.__name__))
    finally:
        sys.settrace(previous)
        if borrowed:
            raise AssertionError("the answer calls dpgen; this question asks for your own code")


def _shown(value: Any) -> str:
    """`value` in a few words, for the feedback."""
    if isinstance(value, np.random.Generator):
        return "rng"
    try:
        array = np.asarray(value)
    except ValueError:
        return reprlib.repr(value)
    if array.size > 20:
        return f"an array of shape {array.shape}"
    text = np.array2string(array, separator=", ", formatter={"float_kind": "{:.10g}".format})
    return " ".join(text.split())[:200]


def _as_array(got: Any) -> NDArray[np.float64] | None:
    try:
        return None if got is None else np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        return None


def _numbers(got: Any, shape: tuple[int, ...] | None, hint: str) -> NDArray[np.float64]:
    array = _as_array(got)
    assert array is not None and not np.isnan(array).any(), (
        f"{hint} (expected numbers, got {reprlib.repr(got)})"
    )
    assert shape in (None, array.shape), f"{hint} (expected shape {shape}, got {array.shape})"
    return array


def _difference(got: Any, expected: ArrayLike, tolerance: float) -> str:
    """How `got` differs from `expected`, or "" if it does so by rounding alone."""
    array, right = _as_array(got), np.asarray(expected, dtype=float)
    if array is not None and array.shape == right.shape:
        wrong = ~np.isclose(array, right, rtol=tolerance, atol=tolerance, equal_nan=True)
        if not wrong.any():
            return ""
        if array.size > 4:
            place = tuple(np.argwhere(wrong)[0])
            return f"{array[place]:.10g} at {_shown(place)}, and should give {right[place]:.10g}"
    return f"{_shown(got)}, and should give {_shown(expected)}"


def close(got: Any, expected: ArrayLike, hint: str, tolerance: float = 1e-9) -> None:
    """The same shape, and the same values up to rounding. `hint` says what is being compared."""
    difference = _difference(got, expected, tolerance)
    assert not difference, f"{hint} (it gave {difference})"


def expect(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    expected: ArrayLike,
    tolerance: float = 1e-9,
) -> None:
    """`close` for one call, which the message then shows. The function gets copies of arrays."""
    if isinstance(tolerance, dict):
        raise TypeError(
            f"tolerance must be a number, and only a self-check takes slips: {tolerance}"
        )
    got = function(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
    if difference := _difference(got, expected, tolerance):
        name = getattr(function, "__name__", "your function")
        raise AssertionError(f"{name}({', '.join(map(_shown, arguments))}) gave {difference}.")


def frequency(events: Any, probability: float, hint: str) -> None:
    """Independent `events` each happen with `probability`, which is strictly between 0 and 1.

    Chernoff's bound: N events give N kl(frequency, probability) > c with probability at most
    2 exp(-c).
    """
    happened = _numbers(events, None, hint)
    seen = float(np.mean(happened != 0))
    pairs = ((seen, probability), (1 - seen, 1 - probability))
    divergence = sum(q * math.log(q / p) for q, p in pairs if q)
    assert happened.size * divergence <= _NATS, (
        f"{hint} (frequency {seen:.3f}, expected {probability:.3f})"
    )


def distribution(sample: Any, cdf: Callable[[NDArray[np.float64]], Any], hint: str) -> None:
    """The independent values in `sample` follow the continuous distribution function `cdf`.

    The Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant: the empirical distribution
    function of N values strays further than d with probability at most 2 exp(-2 N d^2).
    """
    values = np.sort(_numbers(sample, (len(sample),), hint))
    expected, steps = cdf(values), np.linspace(0, 1, len(values) + 1)
    distances = np.maximum(steps[1:] - expected, expected - steps[:-1])
    point = values[np.argmax(distances)]
    assert 2 * len(values) * distances.max() ** 2 <= _NATS, (
        f"{hint} (at most {point:.4g} with frequency {np.mean(values <= point):.3f}, "
        f"expected {expected[np.argmax(distances)]:.3f})"
    )


def laplace_cdf(centre: float, scale: float) -> Callable[[NDArray[np.float64]], Any]:
    return lambda x: 0.5 - 0.5 * np.sign(x - centre) * np.expm1(-np.abs(x - centre) / scale)


def proves(claim: Any, over: Any, hint: str) -> None:
    """The proof checker accepts `claim`. Use it outside `test`, which forbids `dpgen`.

    `hint` says what it means for the claim to be false, and is shown only if it is.
    """
    from dpgen.proof import NotProved, prove

    try:
        prove(claim, over)
    except NotProved as refused:
        if refused.why != "it is false":
            raise AssertionError(f"{UNSETTLED}: {refused.why}.") from None
        point = ", ".join(f"{x} = {value}" for x, value in (refused.counterexample or {}).items())
        example = f", for example at {point}" if point else ""
        raise AssertionError(f"{hint.rstrip('.')}{example}.") from None


def establishes(
    theorem: Any,
    *,
    event: Any,
    probability: Any,
    epsilon: Any,
    over: Any,
    hypothesis: Any = None,
    quantity: Any = None,
) -> None:
    """`theorem` implies that `event` has at most this `probability`, and assumes nothing.

    It must do so for every `epsilon`-private learner, population, loss and n, and all parameters in
    `over`. It may suppose only that the event `bad` has at most the chance `hypothesis`.
    With a `quantity`, the bound is on its mean where `event` happens, given each output.
    """
    import sympy as sp

    from dpgen.proof import NotProved, Theorem, average, linear, weaken
    from dpgen.proof.risk import n

    assert type(theorem) is Theorem, f"Return a Theorem. You returned {type(theorem).__name__}."
    assert quantity is None or theorem.among is None, "Your theorem must hold given each output."
    over = {n: sp.Interval(1, sp.oo)} | over
    try:
        # By itself, weaken would keep the theorem's own kind, such as one about a fixed model.
        if quantity is None:
            alike = weaken(average(theorem), event=event, over=over)
        else:
            alike = linear([(1, theorem)], quantity=quantity, event=event, over=over)
        implied = weaken(alike, probability=probability, epsilon=epsilon)
    except NotProved as refused:
        raise AssertionError(f"Your theorem was not shown to be enough: {refused.why}.") from None
    # A source is only a label that anybody can type, so none is accepted.
    assert not implied.trusts, f"Your theorem assumes {implied.trusts[0]!r}."
    assert not implied.zero_one, "Your theorem holds only for a loss that is 0 or 1."
    assert implied.hypothesis is None or implied.hypothesis.rhs == hypothesis, (
        "Your theorem has a hypothesis that the question does not give."
    )
    # The range of a spare parameter could be empty for some n, and the theorem then say nothing.
    # L and V are listed only where they are restricted.
    spare = sorted(map(str, implied.over.keys() - over.keys()))
    assert not spare, f"Your theorem still has the parameters {spare}."


def derives(derive: Callable[[Any], Any], bad_event: Callable[[Any], Any]) -> None:
    """`establishes` as the earlier editions call it, with the probability of Lemma 2."""
    import sympy as sp

    from dpgen.proof.risk import n

    epsilon = sp.Symbol("epsilon")
    establishes(
        derive(epsilon),
        event=bad_event(epsilon),
        probability=3 * sp.exp(-n * epsilon**2),
        epsilon=epsilon,
        over={epsilon: sp.Interval.open(0, sp.oo)},
    )
