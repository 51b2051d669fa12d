"""Run the kernel's quick tests against each fault in it, and print the faults that pass them all.

This is a script, because each fault needs a process that has not yet imported the kernel. It forks
one, and starts with the quickest of the tests that reach the fault's lines.
"""

import importlib
import itertools
import json
import os
import pickle
import resource
import signal
import sys
import time
from importlib.machinery import SourceFileLoader

import mpmath  # noqa: F401
import pytest  # noqa: F401
import sympy
from faults import faults_in, modules_in, path_of

KERNEL = "dpgen.proof.kernel"
TESTS = ["inferences", "properties", "enclosures", "limits"]
TESTS += ["rules", "premises", "rows", "parameters", "learners"]
# In these a wrong number or flag changes a rule, and not just how much work is done.
RULES = [f"{KERNEL}.{name}" for name in ("statements", "scopes", "premises", "rules")]
# A test that never ends has failed too.
PATIENCE, MOST_MEMORY = 20, 2**31


def tests_in(topic):
    """Each quick test of a module, as a function and its arguments."""
    module = importlib.import_module(f"test_kernel_{topic}")
    for function in [f for name, f in vars(module).items() if name.startswith("test_")]:
        marks = getattr(function, "pytestmark", [])
        if all(mark.name == "parametrize" for mark in marks):
            for chosen in itertools.product(*(_settings(*mark.args) for mark in marks)):
                yield function, {name: value for each in chosen for name, value in each}


def _settings(names, rows):
    names = names.split(", ")
    quick = [row for row in rows if not hasattr(row, "marks")]
    return [list(zip(names, row if names[1:] else [row], strict=True)) for row in quick]


def in_a_fork(function, *arguments):
    """What the function returns, or None if it fails in any way."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
            with open(writing, "wb") as pipe:
                pickle.dump(function(*arguments), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        sent = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(sent) if sent else None


def survey():
    """For each test its time, where it is, and the lines of the kernel that it runs."""
    folder, rows = str(path_of(KERNEL).parent), []

    def trace(frame, event, argument):
        if frame.f_code.co_filename.startswith(folder):
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return trace

    for topic in TESTS:
        for place, (function, arguments) in enumerate(tests_in(topic)):
            lines, start = set(), time.process_time()
            sys.settrace(trace)
            function(**arguments)
            sys.settrace(None)
            rows.append((time.process_time() - start, topic, place, lines))
    return sorted(rows)


def verdict_on(fault, surveyed):
    """The topic and place of the first test that fails, or "survives"."""
    path, honest = str(path_of(fault.module)), SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: (
        compile(fault.source, path, "exec") if name == fault.module else honest(loader, name)
    )
    # The line that is reported for a part of a long statement may be the one before it.
    near = {(path, line) for line in (fault.lines.start - 1, *fault.lines)}
    if fault.module in RULES and fault.function:
        surveyed = [row for row in surveyed if not near.isdisjoint(row[3])]
    tests = {}
    for _, topic, place, _ in sorted(surveyed, key=lambda row: near.isdisjoint(row[3])):
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
        if topic not in tests:
            tests[topic] = list(tests_in(topic))
        function, arguments = tests[topic][place]
        try:
            function(**arguments)
        except BaseException:
            return topic, place
    return "survives"


def main(*modules):
    # sympy imports much on first use, which would otherwise happen in every fork.
    sympy.parse_expr("Max(x, 2) + sqrt(2) > 1") & (sympy.Symbol("y") > 0)
    if (surveyed := in_a_fork(survey)) is None:
        sys.exit("the quick tests fail without any fault")
    for module in modules or modules_in(KERNEL):
        for fault in faults_in(module, with_numbers=module in RULES, with_logic=module in RULES):
            verdict = in_a_fork(verdict_on, fault, surveyed)
            # A test that has just noticed one fault often notices the next.
            surveyed.sort(key=lambda row, verdict=verdict: row[1:3] != verdict)
            outcome = [module, fault.function, fault.change, verdict == "survives"]
            print(json.dumps(outcome), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
