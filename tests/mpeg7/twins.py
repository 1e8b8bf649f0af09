"""Generated pictures, and slow, literal versions of what the kernels compute."""

import itertools
import math
from fractions import Fraction

import numpy as np


def noise(seed, height, width):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def patches(seed, height, width):
    """Blocks of a dozen colours, with grain."""
    random = np.random.default_rng(seed)
    blocks = random.integers(0, 256, (12, 3))[random.integers(0, 12, (height // 9 + 1, width // 9 + 1))]
    clean = blocks.repeat(9, 0).repeat(9, 1)[:height, :width]
    return (clean + random.normal(0, 6, clean.shape)).clip(0, 255).astype(np.uint8)


def flat(colour, height=80, width=80):
    return np.full((height, width, 3), colour, np.uint8)


def hue_in_sixths(red, green, blue):
    """From -1 to 5."""
    most, diff = max(red, green, blue), max(red, green, blue) - min(red, green, blue)
    if most == red:
        return Fraction(green - blue, diff or 1)
    return 2 + Fraction(blue - red, diff) if most == green else 4 + Fraction(red - green, diff)


def hmmd_cell(*colour):
    most, least = max(colour), min(colour)
    zones = (110, 16, 4, 0), (60, 16, 4, 64), (20, 16, 4, 128), (6, 4, 8, 192), (0, 1, 32, 224)
    low, hues, sums, first = next(zone for zone in zones if most - least >= zone[0])
    degrees = math.floor(60 * hue_in_sixths(*colour) + Fraction(1, 2)) % 360
    level = (2 * ((most + least + 1) // 2) - low) * sums // (2 * (255 - low))
    return first + degrees * hues // 360 * sums + min(sums - 1, level)


def hsv_bin(*colour):
    most, least, sixths = max(colour), min(colour), hue_in_sixths(*colour)
    if most > least and sixths <= 0:
        sixths += 6
    saturation = 255 * (most - least) // most if most else 0
    return most // 64 * 64 + saturation // 64 * 16 + math.floor(255 * sixths / 6) // 16


def window_counts(cells):
    counts = np.zeros(256, int)
    for y, x in np.ndindex(cells.shape[0] - 7, cells.shape[1] - 7):
        counts[np.unique(cells[y : y + 8, x : x + 8])] += 1
    return counts


def layout_thumbnail(pixels):
    red, green, blue = pixels.astype(float).transpose(2, 0, 1)
    t = (0.299 * red + 0.587 * green + 0.114 * blue) / 256
    channels = np.floor(
        [219 * t + 16.5, 224 * 0.564 * (blue / 256 - t) + 128.5, 224 * 0.713 * (red / 256 - t) + 128.5]
    )
    rows, columns = (8 * np.arange(side) // side for side in t.shape)
    means = [channels[:, rows == y][:, :, columns == x].mean(axis=(1, 2)) for y, x in np.ndindex(8, 8)]
    return np.floor(means).T.reshape(3, 8, 8)


def luv(*colour):
    r, g, b = (0.0008715 * c if c <= 20 else ((c + 25.245) / 280.245) ** 2.22 for c in colour)
    x = 0.412453 * r + 0.357580 * g + 0.180423 * b
    y = 0.212671 * r + 0.715160 * g + 0.072169 * b
    z = 0.019334 * r + 0.119193 * g + 0.950227 * b
    light = float(np.float32(116 * y ** (1 / 3) - 16 if y > 0.008856 else 903.3 * y))
    total = x + 15 * y + 3 * z or 1
    return light, 13 * light * (4 * x / total - 3.928 / 19.531), 13 * light * (9 * y / total - 9 / 19.531)


def clusters(points):
    """Centres, weights and variances of n x 3 points that leave no cluster empty."""

    def assign(centres):
        return ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)

    def update(labels):
        means = [points[labels == k].mean(axis=0, dtype=float) for k in range(labels.max() + 1)]
        return np.float32(means), np.bincount(labels)

    def errors(centres, labels):
        return np.array([((points[labels == k] - c) ** 2).sum(0, float) for k, c in enumerate(centres)])

    labels, previous = np.zeros(len(points), int), None
    while True:
        centres, weights = update(labels)
        labels = assign(centres)
        error = errors(centres, labels)
        gain, previous = 1 - error.sum() / (previous or error.sum()), error.sum()
        if gain < 0.02 and len(centres) < 8:
            worst = error.sum(axis=1).argmax()
            step = 0.1 * np.sqrt(error[worst] / weights[worst])
            centres = np.float32([*centres, centres[worst] + step])
            centres[worst] -= step
            labels = assign(centres)
        elif gain <= 0.01:
            break
    centres, weights = list(centres), list(weights)
    while len(centres) > 1:
        pairs = itertools.combinations(range(len(centres)), 2)
        gap, i, j = min((((centres[i] - centres[j]) ** 2).sum(), i, j) for i, j in pairs)
        if gap > 255:
            break
        centres[i] = np.average([centres[i], centres.pop(j)], axis=0, weights=[weights[i], weights[j]])
        weights[i] += weights.pop(j)
    centres, weights = update(assign(np.float32(centres)))
    return centres, weights, errors(centres, assign(centres)) / weights[:, None]


def coherence(points, centres, width):
    near = ((points[:, None] - centres) ** 2).sum(axis=2) < 255
    steps = [sign * step for sign in (1, -1) for step in (1, width - 1, width, width + 1)]
    agreeing = sum(
        near[i + step, near[i].argmax()]
        for i in np.flatnonzero(near.any(axis=1))
        for step in steps
        if 0 <= i + step < len(points)
    )
    return agreeing / (8 * len(points))


def layout_distance(a, b):
    squares = (a.astype(int) - b) ** 2 * [3, 3, 3, 1, 1, 1, 2, 2, 2, 4, 2, 2]
    return sum(math.sqrt(channel.sum()) for channel in np.split(squares, [6, 9]))


def palette_distance(a, b):
    a, b, reach = a.astype(float), b.astype(float), math.sqrt(255)
    square = (a[0] ** 2).sum() + (b[0] ** 2).sum()
    for ours, theirs in itertools.product(a.T, b.T):
        if (gap := math.dist(ours[1:], theirs[1:])) < reach:
            square -= 2 * ours[0] * theirs[0] * (1 - gap / (1.2 * reach))
    return math.sqrt(square) if square > 1e-7 else 0


def cell_colours(record, cell):
    """(share, L, a, b) of each colour in a cell of a PictureFinder record."""
    return [(word // 1024, word // 64 % 16, word // 8 % 8, word % 8) for word in record[:3, cell].tolist()]


def picturefinder_distance(a, b):
    def cost(ours, theirs):
        return sum(
            share
            * min(12, *(abs(light - t[1]) + 2 * abs(u - t[2]) + 2 * abs(v - t[3]) for t in theirs if t[0]))
            for share, light, u, v in ours
        )

    total = 0
    for cell in range(59):
        ours, theirs = cell_colours(a, cell), cell_colours(b, cell)
        total += (
            cost(ours, theirs) + cost(theirs, ours) + 60 * min(16, abs(int(a[3, cell]) - int(b[3, cell])))
        )
    return total / (59 * (2 * 63 * 12 + 60 * 16))
