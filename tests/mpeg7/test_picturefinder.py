"""What a PictureFinder record says about pictures of known layout."""

import numpy as np
from mpeg7.twins import cell_colours, flat, patches

from sketchfind.features.picturefinder import CELLS, describe
from sketchfind.measures.picturefinder import distances


def distances_from(query, *others):
    column = np.array([describe(other) for other in others])
    column.flags.writeable = False
    return distances(describe(query), column, np.arange(len(column))).tolist()


def test_a_flat_picture_has_one_colour_and_no_texture():
    record = describe(flat(255))
    assert all(cell_colours(record, cell) == [(63, 15, 3, 3), *[(0, 15, 3, 3)] * 2] for cell in range(59))
    assert not record[3].any()


def test_a_cell_lists_its_colours_by_share():
    flag = np.concatenate([flat(0, 32, 192), flat(255, 96, 192), flat(128, 64, 192)])
    record = describe(flag)
    shares, lightnesses, *_ = zip(*cell_colours(record, 0), strict=True)
    assert lightnesses == (15, 8, 0)
    np.testing.assert_allclose(shares, [63 / 2, 63 / 3, 63 / 6], atol=1)
    assert cell_colours(record, CELLS.tolist().index([12, 0, 12]))[0] == (63, 15, 3, 3)


def test_shares_make_a_whole():
    assert ((describe(patches(0, 100, 150))[:3, :59] >> 10).sum(axis=0) == 63).all()


def test_texture_separates_pictures_of_one_mean_colour():
    stripes = flat(108, 192, 192)
    stripes[::2] = 148
    rough, smooth = describe(stripes), describe(flat(128))
    np.testing.assert_array_equal(rough[:3], smooth[:3])
    assert (rough[3, :59] > 30).all()


def test_a_resized_copy_is_nearer_than_a_rearranged_one_and_that_than_other_colours():
    picture = patches(1, 36, 36).repeat(6, 0).repeat(6, 1)
    resized, flipped, other = distances_from(picture, picture[::2, ::2], picture[::-1], picture // 3)
    assert resized < flipped < other <= 1
