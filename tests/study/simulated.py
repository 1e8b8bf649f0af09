"""Simulated participants. They are programs, and join a study labelled as such."""

import httpx
import scenes

from sketchfind.study.creation import create_study
from sketchfind.study.design import Design
from sketchfind.study.records import Profile, Vote
from sketchfind.study.store import Study
from sketchfind.study.trials import query_of, tiles_of


def new_study(folder, library, *, targets=(), **design):
    create_study(folder, library, Design(**{"seed": 7} | design), targets=targets)
    return Study(folder)


def choose(tiles, random, appeal=None):
    """By Luce's rule. Without `appeal`, a weight for each measure, every tile is as likely as any other."""
    weights = [max([1, *((appeal or {}).get(name, 1) for name in tile.measures)]) for tile in tiles]
    return random.choices(range(len(tiles)), weights)[0]


def take_part(study, answers, pick, *, plates_read=6, **profile):
    """Straight into the database. `pick(tiles)` gives a place."""
    number = study.participant(study.join(Profile(simulated=True, **profile))).number
    study.record_screening(number, plates_read)
    for trial in range(1, answers + 1):
        query, tiles = query_of(study, number, trial), tiles_of(study, number, trial)
        study.record(number, trial, Vote(query=query, tiles=tiles, place=pick(tiles), milliseconds=1000))


def timed_drawing(seed):
    """A scene's outlines as the page would send them."""
    drawing = scenes.drawing(seed).model_dump()
    for number, stroke in enumerate(drawing["strokes"]):
        stroke["points"] = [[x, y, 0.5, 1000 * number + at] for at, (x, y) in enumerate(stroke["points"])]
    return drawing


class Visitor(httpx.Client):
    """Takes part over HTTP."""

    def __init__(self, url):
        # There is no TLS here, and loading certificates for fifty clients takes seconds.
        super().__init__(base_url=url, timeout=120, trust_env=False, verify=False)

    def join(self, **profile):
        joined = self.post("api/participants", json={"consent": True, "simulated": True} | profile)
        self.headers["X-Participant"] = self.code = joined.raise_for_status().json()["code"]
        return self

    def screen(self, readings=("",) * 6):
        return self.put("api/screening", json={"readings": list(readings)}).raise_for_status()

    def state(self):
        return self.get("api/state").raise_for_status().json()

    def vote(self, trial, place=0):
        return self.put(f"api/answers/{trial}", json={"place": place, "milliseconds": 900})

    def hand_in(self, trial, drawing):
        return self.put(f"api/answers/{trial}", json={"drawing": drawing, "milliseconds": 4000})
