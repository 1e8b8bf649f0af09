"""Which edge features an index keeps: the paper's selection, and whatever the user has added."""

from dataclasses import dataclass
from functools import cache

from sketchfind.features.arp import REGION_GRID, REGIONS, Grid, arp_feature
from sketchfind.features.edges import BETAS, WHOLE
from sketchfind.features.feature import Feature
from sketchfind.features.idm import DEFAULT_SIZE, idm_feature

Betas = tuple[int, ...]


@dataclass(frozen=True)
class EdgePlan:
    """The standard β values share each column. An added one has columns of its own, so nothing is redone."""

    betas: Betas = BETAS
    grids: tuple[Grid, ...] = (Grid(8, 4), Grid(8, 8), Grid(16, 8))
    sizes: tuple[int, ...] = (DEFAULT_SIZE,)

    def beta_groups(self) -> list[Betas]:
        return [BETAS, *((beta,) for beta in self.betas if beta not in BETAS)]

    def features(self) -> list[Feature]:
        return [
            feature
            for betas in self.beta_groups()
            for feature in (
                *(whole_arp(betas, grid) for grid in self.grids),
                region_arp(betas),
                *(idm(betas, size, proportional) for size in self.sizes for proportional in (False, True)),
            )
        ]


@cache
def whole_arp(betas: Betas, grid: Grid) -> Feature:
    return arp_feature(_name(f"arp-{grid.angular}x{grid.radial}", betas), betas, grid, [WHOLE])


@cache
def region_arp(betas: Betas) -> Feature:
    return arp_feature(_name("arp-regions", betas), betas, REGION_GRID, list(REGIONS.values()))


@cache
def idm(betas: Betas, size: int, proportional: bool) -> Feature:
    name = _name(f"idm-{size}{'-proportional' if proportional else ''}", betas)
    return idm_feature(name, betas, size, proportional=proportional)


def _name(stem: str, betas: Betas) -> str:
    return stem if betas == BETAS else f"{stem}-beta{betas[0]}"
