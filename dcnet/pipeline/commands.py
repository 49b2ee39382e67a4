"""`tag`, `parse`, `classify` and `match`, from files to formatted text, here or on workers."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from typing import Any

from dcnet.errors import DataError, ModelError
from dcnet.nn import graph
from dcnet.nn.modelfile import decode_model, model_bytes
from dcnet.pipeline.annotator import CHUNK_WORDS, TAGS
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.loading import build, locate
from dcnet.pipeline.outputs import DOCUMENTS, PREDICTION_FORMATS, SENTENCE_FORMATS, VIEWS
from dcnet.pipeline.plugins import Plugin
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import size_of
from dcnet.text.files import Source
from dcnet.text.limits import MAX_DRAWN_WORDS
from dcnet.text.sentences import Sentence

_FEW_WORDS = 500  # their graph can grow DyNet's pool a step at a time


@dataclass(frozen=True)
class Job:
    """What to do with each chunk of input. `command` is the name of a model's method."""

    command: str
    format: str
    phrases: bool = False
    beam: int = 1
    per_sentence: bool = False
    layer: str | None = None  # the one kind of tree for a format among `VIEWS`
    plugin: Plugin | None = None  # for workers to run; the caller has run it already


def run(
    job: Job,
    model: Source,
    sources: Sequence[Source],
    reading: Reading,
    *,
    batch_size: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Generator[str, None, None]:
    """Yield the output a chunk at a time. The chunks are the same wherever they are answered."""
    graph.start(megabytes=8)  # a short input is answered sooner, and a long one hardly later
    data = model_bytes(locate(model))
    loaded = build(decode_model(data, str(model)), str(model))
    _check(job, loaded, str(model))
    items = chain.from_iterable(_read(job, loaded, source, reading) for source in sources)
    whole = job.format in DOCUMENTS
    chunks = _numbered(
        [_whole(items)] if whole else batches(items, size_of, CHUNK_WORDS, batch_size)
    )
    if jobs == 1 and not scheduler:
        yield from (answer(loaded, job, *chunk) for chunk in chunks)
        return
    from dcnet.pipeline.workers import cluster, local_pool

    with cluster(scheduler) if scheduler else local_pool(jobs, data) as workers:
        shared = workers.share(data)
        futures = (workers.submit(_answer_from_bytes, shared, job, *chunk) for chunk in chunks)
        yield from _in_order(futures, ahead=2 * workers.count)


def answer(model: Any, job: Job, first: int, items: list[Any]) -> str:
    """The output for some items, the first of which has the number `first`."""
    if sum(map(size_of, items)) > _FEW_WORDS:
        graph.make_room()
    if job.command in ("classify", "match"):
        predictions = getattr(model, job.command)(items, per_sentence=job.per_sentence)
        return "".join([PREDICTION_FORMATS[job.format](one, job.phrases) for one in predictions])
    if job.format in VIEWS:
        from dcnet.pipeline.parse_views import view

        return view(
            model, items, job.format, job.layer, beam=job.beam, per_sentence=job.per_sentence
        )
    layers = _layers(job, model)
    if SENTENCE_FORMATS[job.format].layers:  # so that a given column is never shown as an answer
        items = [Sentence(sentence.forms) for sentence in items]
    sentences = model.annotate(items, layers, beam=job.beam, per_sentence=job.per_sentence)
    return "".join(map(SENTENCE_FORMATS[job.format].write, sentences, count(first)))


def _layers(job: Job, model: Any) -> list[str]:
    """Only what the command gives and the format shows is computed."""
    layers = SENTENCE_FORMATS[job.format].layers or (*TAGS, "dependencies")
    layers += ("xpos",) * ("upos" not in model.layers)
    if job.command == "tag":
        return [name for name in layers if name in TAGS]
    return [
        *layers,
        *["constituents"] * (job.format == "tree" and "dependencies" not in model.layers),
    ]


def _check(job: Job, model: Any, name: str) -> None:
    if not hasattr(model, job.command):
        raise ModelError(f"{name}: this is a {model.kind}, which cannot {job.command}")
    if (job.command == "tag" or job.format == "tagged") and not {*TAGS} & {*model.layers}:
        raise ModelError(f"{name}: it was trained without tags; try parse --format brackets")
    if job.command != "parse":
        return
    if job.layer and job.layer not in model.layers:
        raise ModelError(f"{name}: it was trained without {job.layer}; leave out --layer")
    if job.format in ("brackets", "binary", "outline") and "constituents" not in model.layers:
        raise ModelError(f"{name}: it was trained without constituency trees; try --format conllu")
    if job.format in ("conllu", "jsonl", "tsv") and "dependencies" not in model.layers:
        raise ModelError(f"{name}: it was trained without dependencies; try --format brackets")


def _read(job: Job, model: Any, source: Source, reading: Reading) -> Iterator[Any]:
    if job.command == "match":
        rows = reading.rows(source, 2, labelled=False, make_trees=model.make_trees)
        return (tuple(pair) for _, pair, _ in rows)
    if job.command == "classify":
        return reading.texts(source, model.make_trees)
    return reading.sentences(source, model.tokenizer)


def _whole(sentences: Iterable[Sentence]) -> list[Sentence]:
    """All the input as one chunk. Too much is refused before any of it is parsed."""
    chunk, words = [], 0
    for sentence in filter(None, sentences):
        if (words := words + len(sentence)) > MAX_DRAWN_WORDS:
            raise DataError(
                f"the input is over {MAX_DRAWN_WORDS:,} words, the limit for one drawn document; "
                "give a part of it, or use --format tree"
            )
        chunk.append(sentence)
    return chunk


def _numbered(chunks: Iterable[list[Any]]) -> Iterator[tuple[int, list[Any]]]:
    first = 1
    for chunk in chunks:
        yield first, chunk
        first += len(chunk)


def _in_order(futures: Iterator[Any], ahead: int) -> Iterator[str]:
    """The results, with a bounded number of tasks waiting. Those before a fault still come out."""
    waiting: deque[Any] = deque()
    fault = None
    while True:
        try:
            waiting.append(next(futures))
        except StopIteration:
            break
        except DataError as error:
            fault = error
            break
        while waiting and (len(waiting) > ahead or waiting[0].done()):
            yield waiting.popleft().result()
    yield from (future.result() for future in waiting)
    if fault:
        raise fault


@lru_cache(maxsize=4)  # DyNet never frees weights, so a worker opens each model once
def _opened(data: bytes, plugin: Plugin | None) -> Any:
    if plugin:
        plugin.run()
    return build(decode_model(data, "the model"), "the model")


def _answer_from_bytes(data: bytes, job: Job, first: int, items: list[Any]) -> str:
    return answer(_opened(data, job.plugin), job, first, items)
