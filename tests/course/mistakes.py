"""The assignments, and mistakes that students plausibly make in them."""

import copy
from functools import cache

import nbformat
from nbgrader.utils import is_grade, is_solution

from tools.course import SOURCE, source_notebooks

PATHS = source_notebooks(SOURCE)

# What it is: (the text of the solution, what the student wrote, the questions that it must cost).
# Within an assignment, the first three cost different questions.
MISTAKES = {
    "a1_privacy": {
        "no noise": (" + rng.laplace(0, sensitivity / epsilon)", "", {"mean-noise"}),
        "one direction": ("abs(np.log(p / q))", "np.log(p / q)", {"loss"}),
        "the wrong number of lies": (
            "(sp.exp(epsilon) + k - 1)",
            "(sp.exp(epsilon) + k)",
            {"coin"},
        ),
        "half the noise": (
            "0, sensitivity / epsilon)",
            "0, sensitivity / epsilon / 2)",
            {"mean-noise"},
        ),
        "Gaussian noise": ("rng.laplace(0, sens", "rng.normal(0, 2**0.5 * sens", {"mean-noise"}),
        "a lie may be true": ("rng.integers(1, k,", "rng.integers(0, k,", {"respond"}),
        "a pasted number": ("return max(excesses)", "return 0.4", {"delta"}),
        "a trivial bound": (
            "return p * sp.exp(epsilon) / (1 - p + p * sp.exp(epsilon))",
            "return 1",
            {"belief"},
        ),
    },
    "a2_lemma_2": {
        "no condition": (" if applies else 1.0", "", {"transfer-condition"}),
        "half the noise": ("2 / (n * epsilon), size", "1 / (n * epsilon), size", {"winner-noise"}),
        "no union bound": ("beta / len(epsilons)", "beta", {"season"}),
        "a tiny epsilon plugged in": (
            "return level +",
            "return epsilon +",
            {"lemma-level", "season"},
        ),
        "a needlessly small exponent": (
            "return (3 - 2 * c) / 4",
            "return (1 - c) / 4",
            {"exponent"},
        ),
        "a call to dpgen": (
            "level = max(epsilon, np.sqrt(np.log(3 / beta) / n))",
            "from dpgen.bounds import effective_epsilon as f;"
            " level = f(epsilon, n=n, confidence=1 - beta)",
            {"lemma", "lemma-level", "season"},
        ),
    },
    "a3_chernoff_bennett": {
        "biased variance": ("(len(losses) - 1)", "len(losses)", {"variance", "bennett"}),
        "the best of three for free": (
            "np.mean(losses), beta / 3",
            "np.mean(losses), beta",
            {"combined"},
        ),
        "the second term forgotten": ("return 4 + 1 / eta", "return 1 / eta", {"linear"}),
        "0 ln 0": ("(1 - q, 1 - p)] if a > 0)", "(1 - q, 1 - p)])", {"invert-ends"}),
        "a rate out of range": ("return d / (V + d / 3)", "return 4 + d / V", {"rate"}),
    },
    "a4_catoni": {
        "gamma/n for 2 gamma/n": (
            "n * epsilon / (2 * span)",
            "n * epsilon / span",
            {"temperature", "cdp"},
        ),
        "underflow": ("(risks - np.min(risks))", "risks", {"posterior-cold"}),
        "one draw for all": ("cutoffs, size=len(x), p", "cutoffs, p", {"gibbs"}),
        "the best for a draw": ("rng.choice(models, p=weights)", "np.argmax(weights)", {"cdp"}),
        "gamma/n on paper": (
            "return 2 * sp.log((1 - delta)",
            "return sp.log((1 - delta)",
            {"separate"},
        ),
    },
    "a5_holdout": {
        "budget not enforced": ("self.hits_left -= 1", "pass", {"budget"}),
        "threshold never refreshed": (
            "self.noisy_threshold = self.threshold +",
            "_ = self.threshold +",
            {"refresh"},
        ),
        "no noise on a hit": (" + self.rng.laplace(0, self.sigma)", "", {"answer-noise"}),
        "a one-sided gap": (
            "abs(holdout_mean - train_mean)",
            "(holdout_mean - train_mean)",
            {"branches"},
        ),
        "threshold always refreshed": (
            "bar = self.noisy_threshold",
            "bar = self.threshold + self.rng.laplace(0, 2 * self.sigma)",
            {"keep"},
        ),
    },
}


@cache
def source(name):
    return nbformat.read(PATHS[name], as_version=4)


def points(name):
    return {cell.id: cell.metadata.nbgrader.points for cell in source(name).cells if is_grade(cell)}


def cost(name, *mistakes):
    return {
        f"{name[:2]}-{question}" for mistake in mistakes for question in MISTAKES[name][mistake][2]
    }


def with_mistakes(name, *mistakes):
    notebook = copy.deepcopy(source(name))
    for old, new, _ in map(MISTAKES[name].get, mistakes):
        (cell,) = [cell for cell in notebook.cells if is_solution(cell) and old in cell.source]
        cell.source = cell.source.replace(old, new)
    return notebook
