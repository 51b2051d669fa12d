"""The chapters draw every figure. Here is what they never do: pass a list for a dictionary."""

import inspect

import pytest
from public import definitions

from dpgen.plots import comparison, privacy, reuse, style

LABELLED = [
    (function, name)
    for module in [comparison, privacy, reuse, style]
    for function in definitions(module).values()
    for name, annotation in function.__annotations__.items()
    if annotation.startswith("Mapping")
]


def test_the_arguments_were_found():
    assert (style.lines, "curves") in LABELLED


@pytest.mark.parametrize(("function", "name"), LABELLED)
def test_unlabelled_values_are_refused_by_name(function, name):
    others = {key: {} for key in inspect.signature(function).parameters if key != "settings"}
    with pytest.raises(TypeError, match=rf"{name} must be a dictionary keyed by label, got \[1\]"):
        function(**others | {name: [1]})
