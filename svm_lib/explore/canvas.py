"""The widget that draws a scene in the browser and reports the pointer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import anywidget
import numpy as np
import traitlets
from matplotlib.colors import to_hex
from numpy.typing import ArrayLike, NDArray

from svm_lib.explore.scene import PAPER, Mark, Panel, Raster, Scene
from svm_lib.plots import BLUE, INK

THEMED = {INK: "ink", PAPER: "paper", BLUE: "blue"}


@dataclass(frozen=True)
class Pointer:
    """A mouse or finger in the panel where it was pressed, in data units within the limits.

    `path` has every position from the previous event's to this one's, so paths join up.
    `reach` is how far along each axis a point may be and still count as touched.
    """

    kind: Literal["press", "drag", "release"]
    panel: int
    path: NDArray[np.float64]
    reach: NDArray[np.float64]

    @property
    def xy(self) -> NDArray[np.float64]:
        return self.path[-1]

    @property
    def delta(self) -> NDArray[np.float64]:
        """The movement since the previous event."""
        return self.path[-1] - self.path[0]

    def nearest(self, X: ArrayLike) -> int | None:
        """The row of X under the pointer, or None."""
        distance = np.linalg.norm((np.reshape(X, (-1, 2)) - self.xy) / self.reach, axis=1)
        return int(distance.argmin()) if (distance <= 1).any() else None


@lru_cache(maxsize=256)
def css_color(color: str) -> str:
    return THEMED.get(color) or to_hex(color)


def fields_of(part: Mark | Panel) -> dict[str, Any]:
    """What canvas.js needs to know of a panel or a mark."""
    if isinstance(part, Panel):
        ticks = {name: list(getattr(part, name).items()) for name in ("xticks", "yticks")}
        return vars(part) | ticks | {"xlim": tuple(part.xlim), "ylim": tuple(part.ylim)}
    fields = vars(part) | {"kind": type(part).__name__, "color": css_color(part.color)}
    if isinstance(part, Raster):
        fields |= {"pixels": part.pixels.tobytes(), "columns": part.pixels.shape[1]}
    elif isinstance(fields["xy"], list):
        lengths = [len(path) for path in fields["xy"]]
        fields |= {"xy": np.concatenate([np.empty((0, 2)), *fields["xy"]]), "lengths": lengths}
    return fields


def encode(rows: list[Sequence[Panel]]) -> dict[str, str | bytes]:
    """The panels as one text and one buffer, which travel much faster than many small ones."""
    data = bytearray()

    def as_json(value: Any) -> Any:
        if isinstance(value, Mark | Panel):
            return fields_of(value)
        if isinstance(value, np.generic):
            return value.item()
        start = len(data)
        data.extend(value if isinstance(value, bytes) else np.asarray(value, "<f8").tobytes())
        return {"span": [start, len(data)]}

    text = json.dumps(rows, default=as_json, allow_nan=False)
    return {"rows": text, "data": bytes(data)}


class Canvas(anywidget.AnyWidget):
    """Sends a batch of pointer events and waits for a reply, so that no backlog can form."""

    _esm = Path(__file__).with_name("canvas.js")
    _css = Path(__file__).with_name("canvas.css")
    frame = traitlets.Dict().tag(sync=True)

    def show(self, scene: Scene, unfinished: bool) -> None:
        """Draw the scene. If it is `unfinished`, the browser asks for more once input pauses."""
        marks = [mark for panel in scene.panels for mark in panel.marks]
        self.frame = {
            "number": self.frame.get("number", 0) + 1,
            **encode(scene.rows()),
            "legend": [next(i for i, m in enumerate(marks) if m is key) for key in scene.legend()],
            "readout": [[str(name), str(value)] for name, value in scene.readout.items()],
            "message": scene.message,
            "alert": bool(scene.alert),
            "height": scene.height,
            "unfinished": unfinished,
        }
