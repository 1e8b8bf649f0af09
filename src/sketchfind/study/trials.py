"""The seeded draws that make up a trial."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from random import Random

from sketchfind.study.records import Tile
from sketchfind.study.store import Study

CANDIDATES = 7  # as in the example paper


def seeded_random(*purpose: object) -> Random:
    """A generator whose numbers depend only on these values, in any process."""
    return Random(" ".join(map(str, purpose)))


def query_of(study: Study, participant: int, trial: int) -> int:
    """Each participant goes through all the queries in an order of their own before any comes again."""
    lap, place = divmod(trial - 1, len(study.queries))
    return seeded_random(study.design.seed, "order", participant, lap).sample(
        study.queries, len(study.queries)
    )[place]


def tiles_of(study: Study, participant: int, trial: int) -> list[Tile]:
    query = query_of(study, participant, trial)
    random = seeded_random(study.design.seed, "tiles", participant, trial)
    return draw_tiles(random, query, study.top_tens(query), len(study.pictures))


def draw_tiles(
    random: Random, query: int, top_tens: Mapping[str, Sequence[int]], picture_count: int
) -> list[Tile]:
    """Seven candidates and "no similar image", in random order.

    A picture that two measures offer is shown once and counts for both, and a filler takes the free place.
    Drawing again would push measures that agree down their lists, and splitting the vote would halve it.
    """
    measures = random.sample(list(top_tens), len(top_tens))
    offered_by: dict[int, list[str]] = defaultdict(list)
    for measure, count in Counter(islice(cycle(measures), CANDIDATES)).items():
        for picture in random.sample(top_tens[measure], count):
            offered_by[picture].append(measure)
    while len(offered_by) < CANDIDATES:
        if (filler := random.randrange(picture_count)) != query:
            offered_by.setdefault(filler, [])
    tiles = [Tile(None), *(Tile(picture, tuple(names)) for picture, names in offered_by.items())]
    random.shuffle(tiles)
    return tiles
