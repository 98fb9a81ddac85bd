"""The names that textbooks and game engines give to the built-in methods."""

import difflib
import itertools
import re
import reprlib
import unicodedata

from .methods import METHODS

#: Each method's other names, with commas between them. A name under two methods means both, in different books.
OTHER_NAMES = {
    "explicit_euler": "Euler, forward Euler, Euler-Cauchy, tangent line, RK1, AB1, Adams-Bashforth 1",
    "implicit_euler": "backward Euler, fully implicit Euler, BDF1",
    "linearized_implicit_euler": "linearly implicit Euler, linearized backward Euler, Rosenbrock-Euler",
    "trapezoid": "implicit trapezoid, Crank-Nicolson, Tustin, bilinear",
    "midpoint": "explicit midpoint, midpoint Euler, improved polygon, Euler-Richardson, RK2 midpoint, RK2, modified Euler",
    "heun": "improved Euler, explicit trapezoid, Euler-Heun, Heun 2, SSP-RK2, TVD-RK2, RK2 Heun, RK2, modified Euler",
    "ssp_rk3": "Shu-Osher, TVD-RK3, SSP-RK33",
    "rk4": "Runge-Kutta, classical Runge-Kutta, classical RK4, explicit RK4, RK44",
    "adams_bashforth2": "AB2, two-step Adams-Bashforth",
    "bdf2": "Gear 2, two-step BDF",
    "two_step_midpoint": "Nyström 2, leapfrog",
    "symplectic_euler": "semi-implicit Euler, semi-explicit Euler, Euler-Cromer, Newton-Störmer-Verlet, NSV",
    "verlet": "Störmer, Störmer-Verlet, position Verlet, leapfrog",
    "velocity_verlet": "kick-drift-kick, kick-drift-kick leapfrog",
}
#: What tells apart the methods that share a name.
DIFFERENCE = {
    "midpoint": "the slope at the middle of the step",
    "heun": "the mean of the slopes at its two ends",
    "two_step_midpoint": "y[n+1] = y[n-1] + 2h f[n]",
    "verlet": "positions and velocities",
}
#: Methods that are easily taken for a built-in one, and how to make them.
NOT_BUILT_IN = {
    "implicit midpoint": "RungeKutta([[1/2]], [1])",
    "Ralston": "RungeKutta([[0, 0], [2/3, 0]], [1/4, 3/4])",
}
#: Words that are written in several ways. An empty one adds nothing to a name.
SPELLINGS = {
    **dict.fromkeys(["the", "method", "rule", "scheme", "formula", "integration", "integrator", "order"], ""),
    **dict.fromkeys(["s", "st", "nd", "rd", "th", "and"], ""),  # as in "Heun's" and "4th"
    **{"first": "1", "second": "2", "third": "3", "fourth": "4", "two": "2", "four": "4"},
    **{"eulers": "euler", "heuns": "heun", "classic": "classical"},
    **{"trapezoidal": "trapezoid", "trapezium": "trapezoid", "linearised": "linearized"},
    **{"forwards": "forward", "backwards": "backward", "nicholson": "nicolson", "stoermer": "stormer"},
}
TYPO = 0.75  # how alike a mistyped word and the right one are, at least, by difflib's measure
SHORTEST = 4  # letters in a word that is corrected. One letter more or less makes "RK" another method.


def _words(name: str) -> list[str]:
    """Split a name into lower-case words and numbers, without accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).lower())


def _keys(words: list[str]) -> set[str]:
    """Return the forms in which names are compared, so that word order and spaces do not matter."""
    text = re.sub("runge ?kutta", "rk ", " ".join(words))
    kept = [SPELLINGS.get(word, word) for word in text.split()]
    return {"".join(kept), "".join(sorted(kept))}


_NAMES = [(_words(name), key) for key in METHODS for name in [key, *OTHER_NAMES[key].split(",")]]
_KEYS = [(_keys(words), key) for words, key in _NAMES]
_VOCABULARY = {*(word for words, _ in _NAMES for word in words), *SPELLINGS}


def _meanings(words: list[str]) -> list[str]:
    keys = _keys(words)
    return list(dict.fromkeys(key for known, key in _KEYS if keys & known))


def _corrections(word: str) -> list[str]:
    """Return the known words that are most like this one. A known word is never taken for another."""
    if word in _VOCABULARY or len(word) < SHORTEST:
        return [word]
    likeness = {
        known: difflib.SequenceMatcher(None, word, known).ratio()
        for known in sorted(_VOCABULARY)
        if len(known) >= SHORTEST
    }
    return [known for known, ratio in likeness.items() if ratio >= max(TYPO, *likeness.values())]


def method_key(name: str) -> str:
    """Return the key in METHODS of the method that has this name, or raise a ValueError that says what to use."""
    words = _words(name[:80])
    found = _meanings(words)
    if len(found) == 1:
        return found[0]
    if found:
        options = ", or ".join(f"{key!r} for {DIFFERENCE[key]}" for key in found)
        raise ValueError(f"method {name!r} means two things. Use {options}.")
    for other, recipe in NOT_BUILT_IN.items():
        if _keys(words) & _keys(_words(other)):
            raise ValueError(f"method {name!r} is none of the built-in methods. Make it with {recipe}.")
    respelled = itertools.islice(itertools.product(*map(_corrections, words)), 16)
    if near := dict.fromkeys(key for attempt in respelled for key in _meanings(list(attempt))):
        raise ValueError(f"Unknown method {reprlib.repr(name)}. Did you mean {' or '.join(map(repr, near))}?")
    raise ValueError(
        f"Unknown method {reprlib.repr(name)}. Choose from {', '.join(METHODS)}. "
        "For another method, give its coefficients to RungeKutta or Multistep."
    )
