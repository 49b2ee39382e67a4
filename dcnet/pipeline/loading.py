"""Finding a model by name or path, and opening it."""

import os
from pathlib import Path
from typing import Any

from dcnet.errors import ModelError, SettingsError
from dcnet.nn.modelfile import Stored, read_model
from dcnet.pipeline.soundness import faulty_part
from dcnet.text.files import Source, is_source

BUNDLED = Path(__file__).parents[1] / "bundled"


def bundled_names() -> list[str]:
    """The models that come with dcnet."""
    return sorted(path.stem for path in BUNDLED.glob("*.dcnet"))


def locate(model: Source) -> Path:
    """The file of a bundled name, such as `en`, or else the path given."""
    names = bundled_names()
    if isinstance(model, str) and model in names:
        return BUNDLED / f"{model}.dcnet"
    if not Path(model).is_file():
        raise ModelError(
            f"{model}: there is no such model file; the bundled models are {', '.join(names)}"
        )
    return Path(model)


def load(model: Source) -> Any:
    """A `Classifier`, `Matcher`, `Tagger` or `Parser`, from a bundled name or a path."""
    return build(read_model(locate(model)), os.fspath(model))


def build(stored: Stored, name: str) -> Any:
    """The model in a file that messages call `name`."""
    from dcnet.pipeline.annotator import Parser, Tagger
    from dcnet.pipeline.classifier import Classifier
    from dcnet.pipeline.joint import JOINT
    from dcnet.pipeline.matcher import Matcher

    if not isinstance(stored.about, dict):
        raise ModelError(f"{name}: the model is damaged: it has no description")
    joint = JOINT.values() if stored.about.get("joint") else ()
    for kind in (*joint, Classifier, Matcher, Tagger, Parser):
        if kind.kind == stored.kind:
            if part := faulty_part(stored):
                raise ModelError(f"{name}: the model is damaged, in its {part}")
            try:
                return kind.from_stored(stored)
            except (ModelError, SettingsError) as error:
                raise ModelError(f"{name}: {error}") from None
            except (MemoryError, OverflowError, TypeError, ValueError) as error:
                raise ModelError(
                    f"{name}: a network of its size cannot be made ({error})"
                ) from None
    raise ModelError(f"{name}: this is a {stored.kind!s:.40}, not a model that can be run")


def evaluate(model: Any, gold: Any, **options: Any) -> dict[str, Any]:
    """Score a model, or the one with this name or path, on a gold file or gold examples."""
    loaded = load(model) if is_source(model) else model
    return loaded.evaluate(gold, **options)


def info(model: Source) -> dict[str, Any]:
    """The kind, labels, sizes and settings of the model with this name or path."""
    return load(model).info()
