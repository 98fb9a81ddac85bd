"""Whether mx'' is m times x'', or the derivative of an unknown called mx."""

from collections.abc import Collection
from dataclasses import replace

from .derivatives import is_letter
from .names import Scope, factors, meaning, pieces, same_name
from .source import Source, Token
from .statements import Statement


def unglued(
    source: Source,
    equations: list[Statement],
    definitions: list[Statement],
    plain: Collection[int],
    started: Collection[str],
) -> list[Statement]:
    """The equations, with each factor cut off its derivative and each unknown spelled one way.

    A word is cut only on evidence: the text needs its last part as an unknown, or its first part is a constant.
    """
    tokens = [token for equation in equations for token in equation.tokens if token.kind == "name"]
    words = list(dict.fromkeys(token.text for token in tokens if token.order))
    if len(words) > 200:  # far past the limit on equations, which refuses it next
        return equations
    constants = {definition.left[0].text: 0.0 for definition in definitions}
    clock = next((token.by for token in tokens if token.by), "t")
    scope = Scope(constants, dict.fromkeys(words, 1), clock=clock)
    bare = {token.text for token in tokens if not token.order} | set(started)
    bare |= {token.text for definition in definitions for token in definition.right if token.kind == "name"}
    unexplained = {word for word in bare if not meaning(word, scope)} | (set(started) - set(words))
    too_many = len(words) > len(equations)
    if too_many:
        unexplained |= set(words)
    heading = {token.text for token in tokens if token.start in plain}

    parts: dict[str, list[str]] = {}
    for i, word in enumerate(words):
        if too_many and (other_spelling := same_name(word, words[:i])):
            parts[word] = [other_spelling]
        elif cut := _cut(word, scope, unexplained, trust_constants=word not in bare and word not in heading):
            parts[word] = cut
    if len({parts.get(word, [word])[-1] for word in words}) < min(len(words), len(equations)):
        parts = {}  # an equation would be left with no unknown of its own
    for word in words:
        like_a_product = not is_letter(word) and (len(word) == 2 or word[:-1] in constants)
        if like_a_product and word not in parts and not any(word in other for other in bare):
            source.warn(f"{word} is read as one unknown. For a product, write {word[:-1]} {word[-1]}'.")

    def cut_side(side: list[Token]) -> list[Token]:
        return [
            piece
            for token in side
            for piece in (
                pieces(token, parts[token.text]) if token.order and token.text in parts else [token]
            )
        ]

    return [replace(line, left=cut_side(line.left), right=cut_side(line.right)) for line in equations]


def _cut(word: str, scope: Scope, unexplained: Collection[str], trust_constants: bool) -> list[str] | None:
    """The factor and the unknown that a differentiated word is made of."""
    if is_letter(word) and "_" not in word:
        return None
    for size in sorted(range(1, min(len(word), 20)), key=lambda size: not is_letter(word[size:])):
        factor, unknown = word[:size], word[size:]
        if (
            not unknown[0].isalpha()
            or factor.endswith("_")
            or unknown in scope.constants
            or unknown == scope.clock
        ):
            continue
        if trust_constants and is_letter(unknown) and (factor == unknown or factors(factor, scope.constants)):
            return [factor, unknown]
        wider = replace(scope, orders=scope.orders | {unknown: 1})
        needed = any(other != word and _is_multiple(other, unknown, wider) for other in unexplained)
        if needed and (_is_multiple(word, unknown, wider) or (len(factor) == 2 and unknown in unexplained)):
            return [factor, unknown]
    return None


def _is_multiple(word: str, unknown: str, scope: Scope) -> bool:
    """Whether the word is the unknown, alone or with what could be factors."""
    if unknown not in word:
        return False
    return (word.endswith(unknown) and is_letter(word.removesuffix(unknown))) or unknown in (
        meaning(word, scope) or []
    )
