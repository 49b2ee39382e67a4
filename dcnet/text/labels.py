"""Class labels: merging their spellings, and renaming them."""

from collections import Counter
from collections.abc import Iterable

from dcnet.errors import SettingsError


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map each label to the commonest of those that differ from it only in case or outer spaces.

    The result has no outer spaces. A tie goes to lower case, whatever the order of the labels.
    """
    raw = list(labels)
    counts = Counter(label.strip() for label in raw)
    rising = sorted(counts, key=lambda label: (counts[label], label))
    commonest = {label.casefold(): label for label in rising}
    return {label: commonest[label.strip().casefold()] for label in raw}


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
