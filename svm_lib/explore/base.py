"""What every explorer shares: controls and the pointer change some state, and a scene shows it."""

import base64
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from svm_lib.explore.canvas import Canvas, Pointer
from svm_lib.explore.controls import Control, button
from svm_lib.explore.picture import picture
from svm_lib.explore.scene import Scene, positions
from svm_lib.resources import own_threads


class Explorer:
    """Declare controls and write `scene`. Add `load` for state, and `on_pointer` to change it.

    Keywords set the controls' start values. `shown` is the scene now on the canvas.
    """

    def __init_subclass__(cls) -> None:
        for name in vars(cls).keys() & {"changing", "drag", "finish", "later", "picture", "press"}:
            raise TypeError(f"Explorer already uses the name {name!r}. Choose another.")

    def __init__(self, **start: Any) -> None:
        members = self._members()
        self.controls = {name: item for name, item in members.items() if isinstance(item, Control)}
        for name in start.keys() - self.controls.keys():
            raise TypeError(
                f"No control is called {name!r}. Choose from {', '.join(self.controls)}."
            )
        self._start = {name: control.start for name, control in self.controls.items()} | start
        self._changing = self._resetting = False
        self._background: Iterator[None] | None = None
        self.caught: list[warnings.WarningMessage] = []
        self.widgets: dict[str, Any] = {}
        for name, control in self.controls.items():
            self.widgets[name] = control.build()
            self.widgets[name].description = control.label
            setattr(self, name, self._start[name])
            self.widgets[name].observe(lambda _, name=name: self._control_moved(name), "value")
        self.buttons = [name for name, item in members.items() if hasattr(item, "button_label")]
        for name in self.buttons:
            self.widgets[name] = ipywidgets.Button(description=members[name].button_label)
            self.widgets[name].on_click(lambda _, name=name: self.press(name))
        for name, widget in self.widgets.items():
            widget.add_class(f"svm-control-{name}")
        self.canvas = Canvas()
        self.canvas.on_msg(self._receive)
        bar = ipywidgets.Box(list(self.widgets.values())).add_class("svm-controls")
        self.widget = ipywidgets.VBox([bar, self.canvas]).add_class("svm-explorer")
        with self.changing():
            self.load()

    def load(self) -> None:
        """Set up the state: at the start, on Reset, and when a control that `reloads` moves."""

    def scene(self) -> Scene:
        """What to show for the present controls and state."""
        raise NotImplementedError

    def on_change(self, name: str) -> None:
        """Respond to the control called `name`, before `load` and the redraw."""

    def on_pointer(self, pointer: Pointer) -> None:
        """Respond to a press, drag or release in a panel that has a cursor."""

    @button("Reset")
    def reset(self) -> None:
        """Return to the start values, and `load` again."""
        with self.changing():
            self._resetting = True
            for name, value in self._start.items():
                setattr(self, name, value)
            self._resetting = False
            self.load()

    def press(self, name: str) -> None:
        """Press the button of the method called `name`."""
        with self.changing():
            getattr(self, name)()

    def drag(self, path: ArrayLike, panel: int = 0) -> None:
        """Press at the first position, move through the rest and release. One position clicks."""
        xy, axes = positions(path), self.shown.panels[panel]
        reach = np.ptp([axes.xlim, axes.ylim], axis=1) / 40
        steps: list[tuple[Literal["press", "drag", "release"], Any]] = [("press", xy[:1])]
        steps += [("drag", xy), ("release", xy[-1:])] if len(xy) > 1 else [("release", xy)]
        self._point([Pointer(kind, panel, part, reach) for kind, part in steps])

    def later(self, steps: Iterator[None] | None) -> None:
        """Run a generator while input pauses, redrawing at each `yield`. It replaces any other."""
        self._background = steps

    def finish(self) -> None:
        """Do now all the work that was left for `later`."""
        while self._background is not None:
            with self.changing():
                for _ in self._background:
                    pass
                self.later(None)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Redraw once after any number of changes. Warnings become the scene's message."""
        if self._changing:
            yield
            return
        self._changing = True
        try:
            # BLAS's idle threads would spin, and take a core from the browser.
            with own_threads(), warnings.catch_warnings(record=True) as self.caught:
                warnings.simplefilter("always")
                yield
                scene = self.scene()
            if self.caught:
                scene = replace(scene, message=str(self.caught[0].message), alert=True)
            self._show(scene)
        except Exception as error:
            # The last picture would now be a lie, and Jupyter hides errors in widget callbacks.
            self.later(None)
            self._show(Scene([], message=f"{type(error).__name__}: {error}", alert=True))
            raise
        finally:
            self._changing = False

    def picture(self) -> bytes:
        """The finished scene as a PNG file."""
        self.finish()
        live = [
            c
            for name, c in self.controls.items()
            if name != "tool" and not self.widgets[name].disabled
        ]
        settings = "".join(f"  ·  {c.label}: {_brief(getattr(self, c.name))}" for c in live)
        return picture(self.shown, f"Run this cell to explore{settings}")

    def _members(self) -> dict[str, Any]:
        """Class attributes as declared, the subclass's first, so that Reset comes last."""
        names = [name for cls in type(self).__mro__[:-1] for name in vars(cls) if name[0] != "_"]
        return {name: getattr(type(self), name) for name in names}

    def _show(self, scene: Scene) -> None:
        self.canvas.show(scene, unfinished=self._background is not None)
        self.shown = scene
        for name, control in self.controls.items():
            widget = self.widgets[name]
            widget.disabled = control.enabled is not None and not control.enabled(self)
            (widget.add_class if widget.disabled else widget.remove_class)("svm-disabled")

    def _control_moved(self, name: str) -> None:
        if not self._resetting:
            with self.changing():
                self.on_change(name)
                if self.controls[name].reloads:
                    self.load()

    def _point(self, events: Sequence[Pointer]) -> None:
        with self.changing():
            for event in events:
                self.on_pointer(event)

    def _receive(self, _canvas: Canvas, content: dict[str, Any], _buffers: object) -> None:
        if "events" in content:
            try:
                self._point(
                    [
                        Pointer(e["kind"], e["panel"], positions(e["path"]), np.array(e["reach"]))
                        for e in content["events"]
                    ]
                )
            finally:
                self.canvas.send("ready")
        elif self._background is not None:
            with self.changing():
                if next(self._background, "exhausted"):
                    self.later(None)

    def __repr__(self) -> str:
        return f"explore.{type(self).__module__.rpartition('.')[2]}()"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = {"image/png": base64.b64encode(self.picture()).decode(), "text/plain": repr(self)}
        return {**self.widget._repr_mimebundle_(**options), **still}


def _brief(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.3g}" if isinstance(value, float) else str(value)
