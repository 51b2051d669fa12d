"""What a learner promises, as a value to give to `certify` or a planner.

A guarantee is a curve: for each epsilon, a delta with which the learner is (epsilon, delta)-DP for
replacing a row. `neighbors` says which relation your own figures are for, "replace" or
"add-remove". Every parameter must be fixed before the rows are seen.
"""

from dpgen.guarantees._dpsgd import DPSGD
from dpgen.guarantees._kinds import Approximate, Concentrated, Gaussian, Guarantee, Pure

__all__ = ["DPSGD", "Approximate", "Concentrated", "Gaussian", "Guarantee", "Pure"]
