"""Self-contained HTML pages. Their policy lets a browser fetch nothing."""

import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from dcnet.text.trees import Tree
from dcnet.views.colours import Heat
from dcnet.views.drawing import heat_pictures
from dcnet.views.svg import Picture, escape, legend
from dcnet.views.terminal import harmless, shortened
from dcnet.views.tree_picture import box_text


def page(title: str, body: str) -> str:
    """A whole page with a title, which is text, over a body, which is HTML."""
    return _template("page.html").substitute(title=escape(title), body=body)


def figure(picture: Picture, caption: str = "") -> str:
    """A picture as an element of a page."""
    above = f"<figcaption>{escape(caption)}</figcaption>\n" if caption else ""
    return f"<figure>\n{above}{picture.svg}</figure>\n"


def explorer(
    title: str,
    trees: Sequence[Tree],
    heats: Sequence[Heat],
    notes: Sequence[str],
    first: Heat | None,
) -> str:
    """A page of trees that the reader colours by any of `heats`. It opens on `first`.

    `notes`, unless it is empty, has a line to show with each node's number.
    """
    first = first or (heats[0] if heats else None)
    figures = "".join(map(figure, heat_pictures(trees, first)))
    if not first:
        return page(title, figures)
    labels = [harmless(label or "") for tree in trees for label in tree.labels]
    data = {
        "phrases": [
            harmless(shortened(tree.words, *span, 30)) for tree in trees for span in tree.spans()
        ],
        "notes": list(map(harmless, notes)),
        "first": [heat.scale.title for heat in heats].index(first.scale.title),
        "heats": [
            {
                "texts": list(map(box_text, labels, map(scale.number, values))),
                "numbers": list(map(scale._replace(decimals=4).number, values)),
                "fills": list(map(scale.colour, values)),
            }
            for values, scale in heats
        ],
    }
    body = _template("explorer.html").substitute(
        options="".join(f"<option>{escape(heat.scale.title)}</option>" for heat in heats),
        legends="".join(legend(heat.scale._replace(title="")).svg for heat in heats),
        figures=figures,
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),  # for `</script>`
    )
    return page(title, body)


def _template(name: str) -> Template:
    return Template(files("dcnet.views").joinpath(name).read_text(encoding="utf-8"))
