"""Someone at the page, with a mouse, a pen and fingers."""

import base64
import re
from pathlib import Path

import numpy as np
import scenes
from playwright.sync_api import expect

SQUARE = [(0.2, 0.2), (0.5, 0.2), (0.5, 0.5), (0.2, 0.5), (0.2, 0.2)]

_DROP = """([name, encoded, x]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (each) => each.charCodeAt(0))], name));
    const settings = {bubbles: true, cancelable: true, dataTransfer, clipboardData: dataTransfer};
    if (x === null) return document.body.dispatchEvent(new ClipboardEvent("paste", settings));
    for (const type of ["dragover", "dragover", "drop"])
        document.elementFromPoint(x * innerWidth, innerHeight / 2).dispatchEvent(new DragEvent(type, settings));
}"""
_PIXEL = """(canvas, [x, y]) => {
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, -Math.floor(x * canvas.width), -Math.floor(y * canvas.height));
    return [...copy.getImageData(0, 0, 1, 1).data];
}"""


class Visitor:
    """Places on the canvas run from 0 to 1."""

    def __init__(self, context, address):
        self.page = context.new_page()
        self.searches, self.faults, self.expected_faults = [], [], ["status of 409"]
        self._address, self._input = address.partition("#")[0], context.new_cdp_session(self.page)
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self._note)
        self.tiles = self.page.locator(".tile .opener")
        self.chips = self.page.locator("#chips li")

    def __getitem__(self, element_id):
        return self.page.locator(f"#{element_id}")

    def _note(self, request):
        if not request.url.startswith((self._address, "blob:", "data:")):
            self.faults.append(f"a request went to {request.url}")
        if request.url.endswith("/api/search"):
            self.searches.append(request.post_data_json)

    def unexpected_faults(self):
        return [fault for fault in self.faults if not re.search("|".join(self.expected_faults), fault)]

    def settled(self):
        """Waits for every search to be answered, and returns the last one."""
        expect(self["results"]).to_have_attribute("aria-busy", "false")
        return self.searches[-1]

    def names(self):
        """Of the tiles near the window."""
        self.settled()
        return self.tiles.evaluate_all("(tiles) => tiles.map((tile) => tile.ariaLabel)")

    def tile(self, name):
        return self.page.locator(".tile", has=self.page.get_by_role("button", name=name, exact=True))

    def press_on_tile(self, name, button):
        self.tile(name).hover()
        self.tile(name).get_by_role("button", name=button).click()

    def address_holds(self, pattern):
        """The browser's history is written a moment after a change."""
        expect(self.page).to_have_url(re.compile(pattern))

    def open_canvas(self):
        if self["studio"].is_hidden():
            self.press("Draw")

    def open_advanced(self):
        self.open_canvas()
        self["advanced"].locator("summary").click()

    def strokes(self):
        return self.settled().get("sketch", {"strokes": []})["strokes"]

    def sees_first(self, name):
        expect(self.tiles.first).to_have_accessible_name(name)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def filter(self, text):
        self["filter"].fill(text)
        self["filter"].press("Enter")
        self.settled()

    def on_screen(self, places):
        self.open_canvas()
        self["pad"].scroll_into_view_if_needed()
        box = self["pad"].bounding_box()
        points = np.asarray(places) * (box["width"], box["height"]) + (box["x"], box["y"])
        return [{"x": x, "y": y} for x, y in points.tolist()]

    def point(self, kind, point, **fields):
        """One event of the mouse or, with `pointerType`, the pen."""
        usual = {
            "type": f"mouse{kind}",
            "button": "left",
            "buttons": int(kind != "Released"),
            "clickCount": 1,
        }
        self._input.send("Input.dispatchMouseEvent", usual | point | fields)

    def touch(self, kind, *points):
        self._input.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": list(points)})

    def stroke(self, places, device="mouse", *, ending="End", radius=4):
        points = self.on_screen(places)
        if device == "touch":
            for at, point in enumerate(points):
                self.touch("Move" if at else "Start", point | {"radiusX": radius, "radiusY": radius})
            self.touch(ending)
            return
        for at, point in enumerate(points):
            self.point("Moved" if at else "Pressed", point, pointerType=device, force=min(0.2 + at / 10, 1))
        self.point("Released", points[-1], pointerType=device)

    def draw_scene(self, seed, device="mouse", change=lambda points: points):
        for shape in scenes.shapes(seed):
            self.stroke(change(shape), device)

    def pixel(self, layer, place):
        return self.page.locator(f"#pad canvas.{layer}").evaluate(_PIXEL, place)

    def drop(self, path: Path, across=0.25):
        self.page.evaluate(_DROP, [path.name, base64.b64encode(path.read_bytes()).decode(), across])

    def paste(self, path: Path):
        self.drop(path, None)

    def pick(self, button, path):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(path)
