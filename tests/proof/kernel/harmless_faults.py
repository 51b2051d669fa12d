"""Faults in the kernel that no test notices, each with the reason why it proves nothing false."""

_NEAREST = "sqrt, exp, ln and the steps outwards ignore the context's rounding"
_ANY_CENTRE = "any point of the box will do as its centre"
_OTHER_SIDE = "b - a is e, so each term of one side is in e or in the other side, which is checked"
_ROUNDINGS = "down to up", "down to up #2", "up to down", "up to down #2"
_COSTS = {
    "Scope.__init__": ["50 to 49", "50 to 51"],
    "Scope.read": ["4 to 3", "4 to 5"],
    "together": ["200 to 199", "200 to 201", "5 to 4", "5 to 6"],
}
_COSTS["together"] += ["shorten 200 + 5 * len(one)", "shorten 5 * len(one)"]

HARMLESS = {
    **{
        (f"Box.{name}", swap): _NEAREST for name in ("_root", "_exp", "_log") for swap in _ROUNDINGS
    },
    ("Box._whole_power", "down to up"): "it reads only the precision, which the two share",
    ("signs_on", "down to up"): _ANY_CENTRE,
    ("signs_on", "down to up #2"): _ANY_CENTRE,
    ("_require_difference", "drop known.require_defined(a)"): _OTHER_SIDE,
    ("_require_difference", "drop known.require_defined(b)"): _OTHER_SIDE,
    ("NormalForm._sizes", "POSITIVE to NON_NEGATIVE #2"): "only -1 and 1 are looked for in it",
    ("", "POSITIVE to NON_NEGATIVE"): "NIL | NON_NEGATIVE is NIL | POSITIVE",
    ("", "NON_ZERO to ANY"): "ANY | NIL is NON_ZERO | NIL",
    **{
        (name, change): "it changes only what a step costs"
        for name in _COSTS
        for change in _COSTS[name]
    },
    ("ends", "0 to -1"): "the set has one member",
    ("ends", "0 to -1 #2"): "the set has one member",
    ("Scope.read", "0 to -1"): "a product over the rows has one argument",
    ("Scope.read", "ZERO to ONE #2"): "1 >= 0 is as empty a goal as 0 >= 0",
    ("Scope.read", "leave out written.is_Symbol"): "only symbols have meanings",
    ("Scope.read", "leave out args[1].variables"): "a constant has its sign on any region",
    (
        "Claim.__init__",
        "True to False #2",
    ): "either way it reads the whole event, and keeps nothing",
    ("Claim.follows", "leave out not ways"): "with no ways, no goal is set further down either",
    ("sum_over_outputs", "True to False #2"): "a density of 0 is under any multiple of another",
    ("normalize", "False to True"): "it adds Z' = 0, where the quotient is not defined",
    ("row_by_row", "False to True"): "sympy has no way to evaluate a product over the rows",
    (
        "split",
        "leave out type(old) is Mean",
    ): "no other statement has enough fields to equal a Mean",
}
