"""The public data sets: their addresses, files, checksums, licences and citations."""

# ruff: noqa: E501  (a checksum stays on the line of its file's name)

from dataclasses import dataclass

from dcnet.pipeline.download import Download


@dataclass(frozen=True)
class DataSet:
    """The files that `downloads` put in `folder`. A `large` set is fetched only on request."""

    folder: str
    about: str
    licence: str
    citation: str
    downloads: tuple[Download, ...]
    large: bool = False

    @property
    def terms(self) -> str:
        """What to tell whoever fetches it."""
        return f"{self.about}\n  Licence: {self.licence}\n  Cite: {self.citation}"


_CORNELL = "http://www.cs.cornell.edu/people/pabo/movie-review-data"
_QC = "https://cogcomp.seas.upenn.edu/Data/QA/QC"
_SICK = "http://alt.qcri.org/semeval2014/task1/data/uploads"
_IE = "https://github.com/LowriWilliams/Idiom_Sentiment_Analysis/raw/b9ad9284e66517695ef85559d1333fb06b4936a3"
_EWT = "https://github.com/UniversalDependencies/UD_English-EWT/raw/r2.16"
_GLOVE = "https://nlp.stanford.edu/data/wordvecs"
_GLOVE_PAPER = 'Pennington, Socher and Manning 2014, "GloVe"'

SETS = {
    "sst": DataSet(
        "sst",
        "The Stanford Sentiment Treebank",
        "none stated",
        'Socher et al. 2013, "Recursive Deep Models for Semantic Compositionality Over a Sentiment Treebank"',
        (
            Download(
                "https://nlp.stanford.edu/sentiment/trainDevTestTrees_PTB.zip",
                {
                    "trees/train.txt": "e2f3f41b0b1e6d4dddc0effe3bfc2d27ed8928079aa9a03d652311614fc5feb7",
                    "trees/dev.txt": "0e9336aed6e4730e19f58d00a77b3f0297efdb755f7b5e598c98a05e3f97ea40",
                    "trees/test.txt": "6e54806dee95cf80cd918e7dfb3f6770f6df24bf826f289a4d1f709e1c8f6761",
                },
            ),
        ),
    ),
    "mr": DataSet(
        "mr",
        "Movie review sentences, positive or negative",
        "none stated; citation asked",
        'Pang and Lee 2005, "Seeing Stars"',
        (
            Download(
                f"{_CORNELL}/rt-polaritydata.tar.gz",
                {
                    "rt-polaritydata/rt-polarity.pos": "d79ef14009bbf87cd6be21f91c3ea1a3cbcb73b34dfb4231aef7bbcd7677abc4",
                    "rt-polaritydata/rt-polarity.neg": "4af43bf489620b498a0852c5a8c6a535155dec7985fdfea782b8f7756b957ccc",
                },
            ),
        ),
    ),
    "subj": DataSet(
        "subj",
        "Subjective and objective sentences",
        "none stated; citation asked",
        'Pang and Lee 2004, "A Sentimental Education"',
        (
            Download(
                f"{_CORNELL}/rotten_imdb.tar.gz",
                {
                    "quote.tok.gt9.5000": "73a2dcf8dc3cbcc7f068a70ef9f021c86b2a8e4dac81566b7fd015b3e938f2c5",
                    "plot.tok.gt9.5000": "5ddc9b44dc60d64d651347fcd7bdd489b0c70661e3f768215c16eea36f51204a",
                },
            ),
        ),
    ),
    "qc": DataSet(
        "qc",
        "TREC questions by type",
        "none stated",
        'Li and Roth 2002, "Learning Question Classifiers"',
        (
            Download(
                f"{_QC}/train_5500.label",
                {
                    "train_5500.label": "9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3",
                },
            ),
            Download(
                f"{_QC}/TREC_10.label",
                {
                    "TREC_10.label": "033f22c028c2bbba9ca682f68ffe204dc1aa6e1cf35dd6207f2d4ca67f0d0e8e",
                },
            ),
        ),
    ),
    "ie": DataSet(
        "ie",
        "Sentences with idioms, by sentiment",
        "none stated",
        'Williams et al. 2015, "The Role of Idioms in Sentiment Analysis"',
        (
            Download(
                f"{_IE}/sentences.csv",
                {
                    "sentences.csv": "7d6d32688c8570dbfa40fc548e81e4e7f60034619a9ddf009001da235936bd1c",
                },
            ),
        ),
    ),
    "sick": DataSet(
        "sick",
        "SICK sentence pairs, by entailment",
        "CC BY-NC-SA 3.0 (no commercial use)",
        'Marelli et al. 2014, "A SICK Cure for the Evaluation of Compositional Distributional Semantic Models"',
        (
            Download(
                f"{_SICK}/sick_train.zip",
                {
                    "SICK_train.txt": "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e",
                },
            ),
            Download(
                f"{_SICK}/sick_trial.zip",
                {
                    "SICK_trial.txt": "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56",
                },
            ),
            Download(
                f"{_SICK}/sick_test_annotated.zip",
                {
                    "SICK_test_annotated.txt": "4e313cdff4143122ee30541df2821f87f57c85d2763ab1a436fdb9863e34c1cc",
                },
            ),
        ),
    ),
    "ewt": DataSet(
        "ud-ewt",
        "The UD English Web Treebank 2.16",
        "CC BY-SA 4.0 (annotations)",
        'Silveira et al. 2014, "A Gold Standard Dependency Corpus for English"',
        (
            Download(
                f"{_EWT}/en_ewt-ud-train.conllu",
                {
                    "en_ewt-ud-train.conllu": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
                },
            ),
            Download(
                f"{_EWT}/en_ewt-ud-dev.conllu",
                {
                    "en_ewt-ud-dev.conllu": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
                },
            ),
            Download(
                f"{_EWT}/en_ewt-ud-test.conllu",
                {
                    "en_ewt-ud-test.conllu": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
                },
            ),
        ),
    ),
    "glove": DataSet(
        "vectors",
        "GloVe 6B vectors of sizes 50 and 100 (822 MB)",
        "PDDL 1.0",
        _GLOVE_PAPER,
        (
            Download(
                f"{_GLOVE}/glove.6B.zip", {"glove.6B.50d.txt": None, "glove.6B.100d.txt": None}
            ),
        ),
        large=True,
    ),
    "glove-840b": DataSet(
        "vectors",
        "GloVe 840B vectors of size 300 (2.03 GB)",
        "PDDL 1.0",
        _GLOVE_PAPER,
        (Download(f"{_GLOVE}/glove.840B.300d.zip", {"glove.840B.300d.txt": None}),),
        large=True,
    ),
}

# Folders that are put together by hand, as docs/data.md describes.
BY_HAND = ("sick-parsed", "ud-gum", "gum-const", "masc", "craft")

# For each size: the subset behind the published figures, the official file, and the set with it.
VECTORS = {
    50: ("glove.6B.50d.subset.txt.gz", "glove.6B.50d.txt", "glove"),
    100: ("glove.6B.100d.subset.txt.gz", "glove.6B.100d.txt", "glove"),
    300: ("web.300d.subset.txt.gz", "glove.840B.300d.txt", "glove-840b"),
}
