"""Two made-up languages, small enough to learn in a second. Every label comes from a rule here."""

from random import Random

from dcnet import Sentence, Tree

LABELS = ["negative", "neutral", "positive"]
OPINIONS = {
    "positive": ["good", "lovely", "clever", "warm"],
    "negative": ["bad", "dull", "silly", "cold"],
}
OPPOSITE = {"positive": "negative", "negative": "positive"}
THINGS = ["film", "plot", "music", "ending"]
REVIEW_WORDS = [
    *OPINIONS["positive"],
    *OPINIONS["negative"],
    *THINGS,
    *["the", "is", "not", "very", "but", "though"],
]


def reviews(count: int, seed: int) -> list[Tree]:
    """Binary trees such as "the plot is not good but the music is very warm".

    Every node has one of `LABELS`. "not" flips an opinion and "very" keeps it. The clause after
    "but" wins, and the clause after "though" loses.
    """
    random = Random(seed)

    def opinion(label: str) -> str:
        roll = random.random()
        if roll < 0.35:
            return f"({label} (neutral not) {opinion(OPPOSITE[label])})"
        if roll < 0.55:
            return f"({label} (neutral very) {opinion(label)})"
        return f"({label} {random.choice(OPINIONS[label])})"

    def clause(label: str) -> str:
        subject = f"(neutral (neutral the) (neutral {random.choice(THINGS)}))"
        return f"({label} {subject} ({label} (neutral is) {opinion(label)}))"

    def review(label: str) -> str:
        link, other = random.choice(["", "but", "though"]), OPPOSITE[label]
        if not link:
            return clause(label)
        first, second = (other, label) if link == "but" else (label, other)
        return f"({label} {clause(first)} ({second} (neutral {link}) {clause(second)}))"

    return [Tree.from_string(review(random.choice(list(OPINIONS)))) for _ in range(count)]


LEXICON = {
    "ADJ": ["old", "small", "green", "quiet"],
    "ADP": ["in", "with", "near"],
    "ADV": ["often", "twice", "soon"],
    "DET": ["the", "a", "her"],
    "NOUN": ["duck", "garden", "saw", "rose", "cut", "shot"],
    "PRON": ["she", "we", "her"],
    "PROPN": ["Oslo", "Lima", "Cairo"],
    "VERB": ["found", "left", "saw", "rose", "cut", "shot"],
}
TAGS = list(LEXICON)
ENDINGS = {"ADJ": "ous", "ADV": "ly", "NOUN": "ment", "PROPN": "ia", "VERB": "ed"}


def sentences(count: int, seed: int) -> list[Sentence]:
    """Sentences such as "the blivous duck saw her", with tags and dependencies.

    Some words of `LEXICON` have two tags. Half of the content words are invented on the spot
    from a random stem and one of `ENDINGS`, so most of those occur only once.
    """
    random = Random(seed)
    return [_sentence(random) for _ in range(count)]


def _sentence(random: Random) -> Sentence:
    forms, tags, arcs = [], [], {}

    def word(tag: str) -> int:
        """Add a word, and return its number, which counts from 1."""
        form = random.choice(LEXICON[tag])
        if tag in ENDINGS and random.random() < 0.5:
            parts = ["bl", "dr", "f", "gl", "m", "pr", "sn", "t", "w", "z"], "aeiou", "bdgmnprv"
            form = "".join(map(random.choice, parts)) + ENDINGS[tag]
        forms.append(form.capitalize() if tag == "PROPN" else form)
        tags.append(tag)
        return len(forms)

    def perhaps(tag: str) -> list[int]:
        return [word(tag)] if random.random() < 0.4 else []

    def attach(dependents: list[int], head: int, relation: str) -> None:
        arcs.update(dict.fromkeys(dependents, (head, relation)))

    def noun_phrase() -> int:
        if random.random() < 0.5:
            return word(random.choice(["PRON", "PROPN", "PROPN"]))
        determiner, adjectives, noun = word("DET"), perhaps("ADJ"), word("NOUN")
        attach([determiner], noun, "det")
        attach(adjectives, noun, "amod")
        return noun

    subject, adverbs, verb = noun_phrase(), perhaps("ADV"), word("VERB")
    attach([verb], 0, "root")
    attach([subject], verb, "nsubj")
    if random.random() < 0.6:
        attach([noun_phrase()], verb, "obj")
    attach(adverbs + perhaps("ADV"), verb, "advmod")
    if preposition := perhaps("ADP"):
        place = noun_phrase()
        attach(preposition, place, "case")
        attach([place], verb, "obl")
    heads, relations = zip(*[arcs[number] for number in sorted(arcs)])
    return Sentence(forms, " ".join(forms), upos=tags, heads=list(heads), deprels=list(relations))
