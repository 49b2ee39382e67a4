"""Class labels: merging their spellings, and renaming them."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import normalize

from dcnet.errors import SettingsError

_WHOLE = re.compile(r"(-?[0-9]+)\.0+")  # as pandas writes a column that has an empty cell


def fold(label: str) -> str:
    """What the spellings of a label share: `Pos `, `pos` and `ｐｏｓ`, or `1` and `1.0`."""
    plain = normalize("NFKC", label).strip().casefold()
    return whole[1] if (whole := _WHOLE.fullmatch(plain)) else plain


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map each label to the commonest of those with the same `fold`.

    The result has no outer spaces. A tie goes to lower case, whatever the order of the labels.
    """
    raw = Counter(labels)
    counts: Counter[str] = Counter()
    for label, count in raw.items():
        counts[label.strip()] += count
    rising = sorted(counts, key=lambda label: (counts[label], label))
    commonest = {fold(label): label for label in rising}
    return {label: commonest[fold(label)] for label in raw}


def parse_label_map(text: str) -> dict[str, str]:
    """The renaming in `0=negative,2=,4=positive`, where an empty new name means no label."""
    renaming: dict[str, str] = {}
    for pair in filter(str.strip, text.split(",")):
        old, equals, new = map(str.strip, pair.partition("="))
        if not old or not equals or "=" in new:
            raise SettingsError(
                f"--label-map takes OLD=NEW pairs, as in 0=negative,2=,4=positive; found {pair!r}"
            )
        if renaming.setdefault(old, new) != new:
            raise SettingsError(
                f"--label-map renames {old!r} twice, to {renaming[old]!r} and to {new!r}"
            )
    return renaming
