"""Mistakes that students plausibly make, what each must cost, and the cause that its hint names."""

from typing import NamedTuple

# As `old`, this puts `new` before the whole solution.
START = "### BEGIN SOLUTION"


class Mistake(NamedTuple):
    """`new` for `old`, in the answer to the first question that it costs.

    `guess` is part of the cause that the hint must give. Without one, the hint must give none.
    """

    costs: str
    old: str
    new: str
    guess: str = ""


_PRIVACY = [
    ("mean-noise", " + rng.laplace(0, sensitivity / epsilon)", "", "there is no noise"),
    ("loss", "abs(np.log(p / q))", "np.log(p / q)", "one direction only"),
    ("coin", START, "return sp.exp(epsilon) / (sp.exp(epsilon) + k - 1)", "can be true too"),
    ("loss loss-zeros", "return worst", "return np.exp(worst)", "not its logarithm"),
    ("loss", "in neighbours", "in np.ndindex(len(table), len(table))", "not neighbours"),
    ("loss-zeros", "return np.inf", "pass", "skip every output"),
    ("loss-zeros", "elif max(p, q) > 0", "else", "two zeros"),
    (
        "loss-zeros",
        START,
        "return np.max([abs(np.log(table[i] / table[j])) for i, j in neighbours])",
        "0 by 0",
    ),
    ("respond", "rng.integers(1, k,", "rng.integers(0, k,", "the true one included"),
    ("respond", "+ k - 1)", "+ 1)", "k = 2"),
    ("respond", "+ k - 1)", "+ k)", "count k lies"),
    ("respond", "rng.integers(1, k, size=len(values))", "1"),
    (
        "mean-centre",
        "np.clip(values, low, high)",
        "values[(low <= values) & (values <= high)]",
        "drop",
    ),
    (
        "mean-centre",
        "np.clip(values, low, high).mean()",
        "np.clip(values.mean(), low, high)",
        "clip the mean",
    ),
    ("mean-centre", "values, low, high).", "values, None, high).", "top only"),
    ("mean-centre", "np.clip(values, low, high)", "values", "do not clip"),
    ("mean-noise", "0, sensitivity / epsilon)", "0, sensitivity / epsilon / 2)", "half the scale"),
    ("mean-noise", " / len(values)", "", "sensitivity of the sum"),
    ("mean-noise", "rng.laplace(0, sens", "rng.normal(0, 2**0.5 * sens", "Gaussian with the"),
    ("mean-noise", "rng.laplace(", "rng.normal(", "the noise is Gaussian."),
    (
        "mean-noise",
        "np.clip(values, low, high).mean() + rng.laplace(0, sensitivity / epsilon)",
        "np.clip(values.clip(low, high).mean() + rng.laplace(0, sensitivity / epsilon), low, high)",
        "clip the result",
    ),
    ("belief", START, "return p * sp.exp(epsilon)", "not her odds"),
    ("belief", START, "return 1"),
    ("unbiased", START, "return observed", "share of the reports"),
    (
        "unbiased",
        "+ k - 1) - 1) / (sp.exp(epsilon) - 1)",
        "+ k - 1)) / sp.exp(epsilon)",
        "not hold j",
    ),
    ("variance", "- 1) ** 2", "+ 1) ** 2", "not of the estimate"),
    ("variance", "(sp.exp(epsilon) - 1) ** 2", "(sp.exp(2 * epsilon) - 1)", "its square"),
    ("sampling", START, "return q * epsilon", "average the privacy levels"),
    ("sampling", "sp.log(1 +", "(1 +", "not its logarithm"),
    ("thrice", "3 * odds**2 - sp.exp(t) * (3 * odds + 1)", "-sp.exp(t)", "single output"),
    ("thrice", "3 * odds", "odds", "there are three"),
]

_LEMMA_2 = [
    ("winner-noise", "2 / (n * epsilon), size", "1 / (n * epsilon), size", "Delta is 1/n"),
    ("lemma-level", "3 / beta", "2 / beta", "ln(2/beta)"),
    ("many", " * K", "", "each learner gets"),
    ("lemma lemma-level", " + np.sqrt(1 / n)", "", "leave out sqrt(1/n)"),
    ("lemma", "max(epsilon,", "max(0,", "below epsilon"),
    ("lemma-level", "return level +", "return epsilon +", "epsilon as it is"),
    ("lemma-level", "3 / beta", "1 / beta", "ln(1/beta)"),
    ("winner-best winner-noise", "argmin", "argmax", "largest risk"),
    (
        "winner-best winner-noise",
        "int(np.argmin(risks + noise))",
        "min(risks + noise)",
        "not its index",
    ),
    ("winner-noise", ", size=len(risks)", "", "share one noise"),
    ("season", "beta / len(epsilons)", "beta", "whole of beta"),
    ("season", "np.cumsum(epsilons)", "epsilons", "earlier ones"),
    ("season", "np.cumsum(epsilons)", "0 * epsilons + sum(epsilons)", "whole season"),
    ("exponent", "3 - 2 * c", "3 + 2 * c", "opposite signs"),
    ("exponent", "3 - 2 * c", "1 - c"),
    ("upset", "(2 + g)", "2", "only one of the two"),
    ("upset", "return (2", "return 1 - (2", "the leader wins"),
    ("room", "-2 * a**2)) / 2", "-(a**2)))", "its factor 2"),
    ("upper", "sp.log(3 / beta)", "sp.log(4 / beta)"),
    ("upper", "transfer(at_margin, epsilon)", "transfer(at_margin, epsilon / 2)"),
    ("lopsided", "sp.Rational(1, 4)), tail", "1), tail"),
    ("lopsided", "return transfer(", "return both  # "),
]

_CHERNOFF_BENNETT = [
    ("level", "3 / beta", "2 / beta", "ln(2/beta)"),
    ("linear", "4 + 1 / eta", "1 / eta", "forget the 4"),
    ("invert-ends", " if a > 0)", ")", "0 ln 0"),
    ("level", START, "return epsilon", "leave out the floor"),
    ("level", "np.maximum(epsilon,", "np.maximum(0,", "fall below epsilon"),
    ("level", "3 / beta", "1 / beta", "ln(1/beta)"),
    ("chernoff-at", " + 6 * (t**2 + 1 / n)", "", "second term"),
    ("chernoff-at", "np.sqrt(6 * risk)", "6 * np.sqrt(risk)", "outside the root"),
    ("chernoff-at", "(t**2 + 1 / n)", "(t + n**-0.5) ** 2", "you square"),
    ("chernoff-at", "margin, 0.0)", "margin, -9)", "lower end"),
    ("chernoff-at", "margin, 1.0)", "margin, 9)", "upper end"),
    ("bennett-at", "+ 5 * n", "+ 0 * n", "second term"),
    ("bennett-at", " * n / (n - 1)", "", "n/(n - 1)"),
    ("bennett-at", "np.sqrt(4 * variance)", "2 * variance", "its root belongs"),
    ("bennett-at", "return np.max", "return risk - margin, risk + margin  # ", "cut the ends"),
    ("afford", "max(low,", "max(0,", "Hoeffding bound alone"),
    ("afford", "max(low, target - risk - n**-0.5)", "low", "Chernoff bound alone"),
    ("afford", "smallest_t(n, 0, beta)", "0", "so small a t"),
    (
        "invert invert-ends",
        "low, high = q, 1.0",
        "from scipy.optimize import brentq\n    from scipy.special import rel_entr\n"
        "    return brentq(lambda p: rel_entr(q, p) + rel_entr(1 - q, 1 - p) - c, 1e-99, q)",
        "root below q",
    ),
    ("invert invert-ends", "(q, p), (1 - q, 1 - p)", "(p, q), (1 - p, 1 - q)", "exchange q and p"),
    ("rate", "d / (V + d / 3)", "4 + d / V"),
    ("linear", "4 + 1 / eta", "5 + 1 / eta"),
    ("hardest", "V / (V +", "(1 - L) ** 2 / (V +", "the smaller value"),
    ("straight", ", 2 / (1", ", 1 / (1", "you aim for"),
    ("moment", "(V + L**2) / 2", "L / 2"),
    ("rootless", "rate = -sp.log(2)", "rate = -sp.log(20)"),
]

_CATONI = [
    ("temperature", "(2 * span)", "span", "its denominator"),
    ("posterior-cold", "(risks - np.min(risks))", "risks", "rounds to 0"),
    ("separate", "2 * sp.log", "sp.log", "half of that"),
    ("table", ">=", ">", "equal to the cut-off"),
    ("table", ".astype(float)", ".T", "rows and columns"),
    ("table", "!=", "==", "right predictions"),
    ("posterior", "base * np", "np", "ignore the base"),
    ("posterior posterior-cold", "-gamma", "gamma", "wrong sign"),
    ("posterior posterior-cold", " / np.sum(weights)", "", "do not normalize"),
    ("temperature", " * span", "", "ignore the span"),
    ("temperature", "(2 * span)", "2 * span", "multiply by the span"),
    ("cdp", "rng.choice(models, p=weights)", "np.argmax(weights)", "take the best"),
    ("cdp", "temperature(epsilon, n, 1)", "n * epsilon", "twice"),
    ("cdp", "temperature(epsilon, n, 1)", "epsilon", "epsilon itself"),
    (
        "gibbs",
        "rng.choice(cutoffs, size=len(x), p=weights)",
        "cutoffs[np.argmax(weights)]",
        "or one vote",
    ),
    ("gibbs", "rng.choice(cutoffs, size=len(x), p=weights)", "cutoffs[-1]", "one cut-off serves"),
    ("gibbs", ", p=weights", "", "ignore the weights"),
    ("exposure", "return worst", "return 2 * gamma / n", "every data set"),
    ("exposure", "np.log(before / after)", "gamma * (np.array(new) - old) / n", "old normalizer"),
    ("exposure", "np.abs(np.log(before / after))", "np.log(before / after)", "but not at"),
    ("exposure", "product(losses,", "product(losses[:1],"),
    ("separate", "(1 - delta)", "1", "out of the normalizer"),
    ("balance", "sp.sqrt(8", "sp.sqrt(2", "least sum"),
]

_HOLDOUT = [
    ("budget", "self.hits_left -= 1", "pass"),
    ("boost", "votes >= 0", "votes > 0", "tied vote to -1"),
    ("spent", "np.concatenate([[0], after[:-1]])", "after", "its own answer"),
    ("boost", "np.where(votes >= 0, 1, -1)", "np.sign(votes)", "tied vote as 0"),
    ("boost", "np.sign(scores - 0.5)", "(scores > 0.5)", "drop the low"),
    ("boost", "np.sign(scores - 0.5)", "np.where(scores < 0.5, -1, 1)", "exactly 1/2"),
    (
        "branches comparison-noise refresh keep",
        "return train_mean",
        "return holdout_mean",
        "echo returns",
    ),
    ("branches", "abs(holdout_mean - train_mean)", "(holdout_mean - train_mean)", "not its size"),
    ("answer-noise", " + self.rng.laplace(0, self.sigma)", "", "hit has no noise"),
    ("answer-noise", "(0, self.sigma)", "(0, 2 * self.sigma)", "scale 2 sigma"),
    ("answer-noise", "(0, self.sigma)", "(0, 4 * self.sigma)", "scale 4 sigma"),
    (
        "comparison-noise keep",
        "bar = self.noisy_threshold",
        "bar = self.threshold",
        "threshold has no noise",
    ),
    ("comparison-noise keep", "4 * self.sigma", "0", "comparison has no noise"),
    ("comparison-noise refresh keep", "<= bar", "<= self.threshold", "neither has"),
    (
        "refresh",
        "self.noisy_threshold = self.threshold +",
        "_ = self.threshold +",
        "kept after a hit",
    ),
    (
        "keep",
        "bar = self.noisy_threshold",
        "bar = self.threshold + self.rng.laplace(0, 2 * self.sigma)",
        "afresh",
    ),
    ("spent", "np.where(hits, 0, 0.5)", "np.cumsum(~hits) / 2", "every echo"),
    ("spent", "np.where(hits, 0, 0.5)", "0", "nothing for an open"),
    ("allowance", START, "budget = queries = 1", "union bounds"),
    ("allowance", START, "beta /= 2", "both tails"),
    ("allowance", START, "budget, queries = queries, budget", "exchange the two"),
    ("allowance", "threshold + ", "", "leave out T"),
    ("scale", "B * ", "", "one hit only"),
    ("scale", "(1 + 2 / r)", "1", "threshold's move only"),
    ("ratio", "a / b", "b / a", "exchange a and b"),
]

_NOISY_DESCENT = [
    ("clip", "np.maximum(1, lengths / limit)", "np.maximum(1e-99, lengths / limit)", "stretch"),
    ("mu", "2 * np.sqrt", "np.sqrt", "adding or removing"),
    ("rate", "4 * d", "d", "sqrt(T)/mu"),
    ("gradients", "-y * expit", "y * expit", "direction of descent"),
    ("gradients", "-y * expit(-y * (X @ w))", "expit(X @ w) - y", "labels 0 and 1"),
    ("gradients", "slopes[:, np.newaxis] * X", "slopes @ X / len(y)", "average over"),
    (
        "gradients",
        "expit(-y * (X @ w))",
        "np.exp(-y * (X @ w)) / (1 + np.exp(-y * (X @ w)))",
        "overflows",
    ),
    ("clip", START, "return np.clip(gradients, -limit, limit)", "each coordinate"),
    ("clip", "np.maximum(1, lengths / limit)", "np.where(lengths > limit, lengths, 1)", "length 1"),
    ("clip", "np.maximum(1, lengths / limit)", "lengths * np.minimum(lengths, limit)", "0 by 0"),
    ("sum", "clip_rows(gradients, limit)", "gradients", "do not clip"),
    ("sum", "clip_rows(gradients,", "clip_rows(gradients.sum(0, keepdims=True),", "clip the sum"),
    ("sum", ".sum(", ".mean(", "take the mean"),
    ("sum", "sigma * limit", "0", "there is no noise"),
    ("sum", "sigma * limit", "sigma", "scale the noise"),
    ("sum", "size=len(total))", "size=gradients.shape).sum(0)", "noise of its own"),
    ("sum", ", size=len(total)", "", "share one noise"),
    ("train", "w - rate", "w + rate", "uphill"),
    ("train", "row_gradients(w,", "row_gradients(0 * w,", "gradient at 0"),
    ("train", " / len(y)", "", "number of rows"),
    ("train", "limit, sigma, rng)", "1e6, sigma * limit / 1e6, rng)", "do not clip"),
    ("train", "sigma, rng)", "0, rng)", "there is no noise"),
    ("train", "sigma, rng)", "sigmas[0], rng)", "first multiplier"),
    (
        "train",
        "    for sigma in sigmas:",
        "    seed = rng.integers(2**60)\n    for sigma in sigmas:\n"
        "        rng = np.random.default_rng(seed)",
        "one draw",
    ),
    ("mu", "np.sqrt(np.sum(1 / sigmas**2))", "np.sum(1 / sigmas)", "not their squares"),
    ("mu", START, "return np.sum(4 / sigmas**2)", "square of mu"),
    ("mu", START, "return 2 * len(sigmas) ** 0.5 / sigmas.mean()", "mean multiplier"),
    ("epsilon", "- np.exp(epsilon) *", "- 0 *", "second term"),
    ("certificate", ', side="upper"', "", "two-sided"),
    ("certificate", " confidence=1 - beta,", "", "at its default"),
    ("certificate", '"replace"', '"add-remove"', "it is doubled"),
    ("certificate", "y * (X @ w) <= 0", "1.0 * (y * (X @ w) <= 0)", "as floats"),
    ("certificate", "privacy=privacy", "epsilon=0", "as a test set"),
    ("tested", "- beta,", "- beta / 2,", "beta/2"),
    ("tested", "cdf(k,", "cdf(k - 1,", "fewer than k"),
    (
        "tested",
        START,
        "from scipy.special import ndtri\n"
        "    return k / m - ndtri(beta) * (k * (m - k) / m**3) ** 0.5",
        "normal approximation",
    ),
    ("stages", "sp.sqrt(1 - r**2)", "(1 - r)", "subtract the values"),
    ("stages", "2 * sp.sqrt(T)", "sp.sqrt(T)", "adding or removing"),
    ("stages", "r**2", "0", "ignore the first"),
    ("rate", "4 * d", "0 * d", "ignore the noise"),
]

_BEAT_THEOREM_1 = [
    ("tail", "np.arange(k,", "np.arange(k + 1,", "more than k"),
    ("square", "(1 + sp.exp(epsilon))", "(1 - sp.exp(epsilon))", "largest variance"),
    ("power", "/ (2 * q)", "/ 2", "q-th root"),
    (
        "tail",
        "logsumexp(binom.logpmf(np.arange(k, n + 1), n, p))",
        "np.log(binom.sf(k - 1, n, p))",
        "rounds to 0",
    ),
    ("attained", "(2 * n)", "n", "leave out the 2"),
    ("attained", "np.exp(-epsilon)", "np.exp(-2 * epsilon)", "exp(2 epsilon)"),
    ("moment", "line = worst_square(epsilon)", "line = 2 * worst_square(epsilon)"),
    ("cauchy", "sp.sqrt(moment.probability / b)", "sp.Integer(1)"),
    ("rate", "q * (q - 1)", "((q - 1) ** 2 + 1)", "second bracket"),
    ("power", "/ (2 * q)", "/ q", "leave out the 2"),
    # True theorems, which stop at 13/24, at 17/32 and at 1/2, and one that falls short.
    ("best", "sp.Integer(4), sp.Rational(3, 2)", "sp.Integer(3), sp.Rational(3, 4)"),
    ("third best", "sp.Rational(3, 2)", "sp.Rational(7, 4)"),
    ("beyond third best", "sp.Rational(3, 2)", "sp.Integer(2)"),
    ("half beyond third best", START, "return cauchy_schwarz(epsilon, b)"),
]

# Within an assignment, the first three cost different questions.
MISTAKES = {
    name: [Mistake(*row) for row in rows]
    for name, rows in {
        "a1_privacy": _PRIVACY,
        "a2_lemma_2": _LEMMA_2,
        "a3_chernoff_bennett": _CHERNOFF_BENNETT,
        "a4_catoni": _CATONI,
        "a5_holdout": _HOLDOUT,
        "a6_noisy_descent": _NOISY_DESCENT,
        "a7_beat_theorem_1": _BEAT_THEOREM_1,
    }.items()
}
