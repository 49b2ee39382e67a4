"""`dcnet.steps`: a parse, one action of the shift-reduce machine at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from dcnet.errors import ModelError, SettingsError
from dcnet.nn.graph import new_graph
from dcnet.pipeline.annotator import GRAPH_WORDS
from dcnet.pipeline.loading import load
from dcnet.pipeline.streaming import batches
from dcnet.text.files import is_source
from dcnet.views.tables import Table
from dcnet.views.terminal import shortened
from parsers.network import SYSTEMS
from parsers.transitions import REDUCE_L, REDUCE_R, Action, Configuration

_SHOWN = 4  # items of the stack, and of the buffer, in a table


class Step(NamedTuple):
    """The stack (top last) and the buffer before an action, and the arc or phrase that it makes."""

    stack: tuple[str, ...]
    buffer: tuple[str, ...]
    action: Action
    made: str


class Steps(list[Step]):
    """The steps of one parse, which show themselves as a table."""

    def table(self) -> Table:
        """A row for each step, with the items nearest to the action."""
        rows = []
        for number, (stack, buffer, action, made) in enumerate(self, 1):
            top = ["…"] * (len(stack) > _SHOWN) + [*stack[-_SHOWN:]]
            front = [*buffer[:_SHOWN]] + ["…"] * (len(buffer) > _SHOWN)
            rows.append([str(number), " ".join(top), " ".join(front), str(action), made])
        return Table(["step", "stack", "buffer", "action", "makes"], rows)

    def _repr_html_(self) -> str:
        return self.table().html()

    def __repr__(self) -> str:
        return self.table().text()


def steps(parser: Any, sentence: Any, layer: str = "dependencies", *, beam: int = 1) -> Steps:
    """The parse of one sentence, given as a string, a list of words, a `Sentence` or a tree.

    An item is shown as its head word, or for the layer `constituents` as its phrase.
    """
    parser = load(parser) if is_source(parser) else parser
    if layer not in SYSTEMS:
        raise SettingsError(f"layer must be {' or '.join(SYSTEMS)}, not {layer!r}")
    if layer not in getattr(parser, "layers", ()):
        raise ModelError(
            f"this {parser.kind} was not trained on {layer}, so it takes no such steps"
        )
    if isinstance(sentence, str):
        sentence = parser.tokenizer.tokens(sentence).forms
    (words,) = parser.annotate([sentence], [], beam=beam)
    return next(steps_of(parser, [words.forms], layer, beam))


def steps_of(
    parser: Any,
    sentences: Sequence[Sequence[str]],
    layer: str,
    beam: int = 1,
    per_sentence: bool = False,
) -> Iterator[Steps]:
    """The steps of each list of words, parsed in batches."""
    for batch in batches(sentences, len, 1 if per_sentence else GRAPH_WORDS // beam**0.75):
        spoken = list(filter(None, batch))
        with new_graph():
            found = parser.network.predict(spoken, [layer], beam, per_sentence) if spoken else []
        parses = iter(found)
        for forms in batch:
            yield Steps(_replay(forms, next(parses)[layer], layer) if forms else ())


def _replay(forms: Sequence[str], actions: Sequence[Action], layer: str) -> Iterator[Step]:
    config = Configuration(len(forms))
    names = list(forms)  # of each item, at its head's position
    for action in actions:
        stack = tuple([names[item.head] for item in config.stack])
        buffer = tuple([names[item.head] for item in reversed(config.buffer)])
        config.apply(action.move)
        top, made = config.stack[-1], ""
        if layer == "dependencies":
            if action.move in (REDUCE_L, REDUCE_R):
                made = f" {'←' if action.move == REDUCE_L else '→'} ".join(stack[-2:])
        elif action.labels or top.first < top.last:
            words = shortened(forms, top.first, top.last + 1, 4)
            names[top.head] = made = f"[{' '.join([*action.labels[-1:], words])}]"
        yield Step(stack, buffer, action, made)
