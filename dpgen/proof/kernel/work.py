"""How the kernel refuses, and the limit on its work.

Work is counted and never timed, so a verdict does not depend on the machine.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import SimpleNamespace

# A unit is about half a microsecond on a laptop.
ALLOWANCE = 6_000_000


class Refused(Exception):
    """The arguments are a short code, and then the things that it is about."""


class OutOfWork(Exception):
    """The allowance is spent."""


class TooLarge(ArithmeticError):
    """One expression or number has outgrown what may be held."""


account: ContextVar[SimpleNamespace] = ContextVar("account")


def spend(units: int) -> None:
    """Outside an allowance, work is free."""
    if current := account.get(None):
        current.left -= units
        if current.left < 0:
            raise OutOfWork


@contextmanager
def allowance() -> Iterator[None]:
    token = account.set(SimpleNamespace(left=ALLOWANCE))
    try:
        yield
    except RecursionError:
        raise OutOfWork from None
    finally:
        account.reset(token)


def insist(condition: object, code: str, *about: object) -> None:
    if not condition:
        raise Refused(code, *about)
