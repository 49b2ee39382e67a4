"""Small data sets, and settings that learn them in a moment."""

from itertools import product

from dcnet.text.trees import Tree

NOUNS = ["soup", "film", "room", "song", "view"]
VERBS = ["was", "seemed"]
ADJECTIVES = {"good": "pos", "lovely": "pos", "bad": "neg", "awful": "neg"}
CLAUSES = list(product(NOUNS, VERBS, ADJECTIVES))

REVIEWS = [(f"The {noun} {verb} {adj}.", ADJECTIVES[adj]) for noun, verb, adj in CLAUSES]
CSV = "text,label\n" + "".join(f"{text},{label}\n" for text, label in REVIEWS)
STORY = "".join(f"{text} I won't order {i} (or more).\n\n" for i, (text, _) in enumerate(REVIEWS))
LABELLED = "".join(
    f"({ADJECTIVES[adj]} (_ {noun}) (_ (_ {verb}) ({ADJECTIVES[adj]} {adj})))\n"
    for noun, verb, adj in CLAUSES
)
TREES = [Tree.from_string(line) for line in LABELLED.splitlines()]
BRACKETS = "".join(
    f"(ROOT (S (NP (DT The) (NN {noun})) (VP (VBD {verb}) (ADJP (JJ {adj}))) (. .)))\n"
    for noun, verb, adj in CLAUSES
)
CONLLU = "".join(
    f"1\tThe\tthe\tDET\tDT\t_\t2\tdet\t_\t_\n"
    f"2\t{noun}\t{noun}\tNOUN\tNN\tNumber=Sing\t4\tnsubj\t_\t_\n"
    f"3\t{verb}\tbe\tAUX\tVBD\tTense=Past\t4\tcop\t_\t_\n"
    f"4\t{adj}\t{adj}\tADJ\tJJ\t_\t0\troot\t_\tSpaceAfter=No\n"
    f"5\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\n\n"
    for noun, verb, adj in CLAUSES
)
ENTITIES = "".join(
    f"{first} NNP B-PER\n{last} NNP I-PER\n{verb} VBD O\n{city} NNP B-LOC\n\n"
    for first, last, verb, city in product(
        ["Ada", "Omar", "Mei"], ["Vale", "Reed"], ["left", "saw", "liked"], ["Oslo", "Lima"]
    )
)
PAIRS = [
    (f"The {noun} was {a}.", f"It was {b}.", "same" if ADJECTIVES[a] == ADJECTIVES[b] else "other")
    for noun, a, b in product(NOUNS[:3], ADJECTIVES, ADJECTIVES)
]

_QUICK = {"vectors": None, "hidden": 12, "batch_size": 4, "dropout": 0.0}
SMALL_CLASSIFIER = _QUICK | {
    "vector_size": 8,
    "meta": 4,
    "z": 4,
    "input_dropout": 0.0,
    "average": 0.0,
    "rate": 0.1,
    "epochs": 4,
}
SMALL_TAGGER = _QUICK | {
    "word_size": 12,
    "char_size": 4,
    "char_hidden": 4,
    "layers": 1,
    "mlp": 12,
    "word_dropout": 0.0,
    "rate": 0.02,
    "epochs": 3,
}
SMALL_PARSER = SMALL_TAGGER | {"stack": 8, "history": 4}


def conllu(forms, heads, **columns):
    """One sentence with these words and heads, and plain tags and relations unless given."""
    upos = columns.get("upos", ["X"] * len(forms))
    deprels = columns.get("deprels", ["dep" if head else "root" for head in heads])
    rows = enumerate(zip(forms, upos, heads, deprels), 1)
    return "".join(f"{i}\t{f}\t_\t{u}\t_\t_\t{h}\t{d}\t_\t_\n" for i, (f, u, h, d) in rows) + "\n"
