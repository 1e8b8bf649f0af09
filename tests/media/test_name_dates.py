import hashlib
import random
import uuid
from datetime import datetime

import pytest

from sketchfind.media.name_dates import date_in_name


@pytest.mark.parametrize(
    "name",
    [
        "IMG_20190813_143005.jpg",
        "IMG20190813143005.jpg",
        "20190813_143005(1).mp4",
        "20190813T143005Z.png",
        "PXL_20190813_143005123.MP.jpg",
        "00100lPORTRAIT_00100_BURST20190813143005123_COVER.jpg",
        "DJI_20190813143005_0001_D.JPG",
        "WIN_20190813_14_30_05_Pro.jpg",
        "Screenshot_20190813-143005_Chrome.png",
        "Screenshot_2019-08-13-14-30-05-123_com.example.jpg",
        "Screenshot 2019-08-13 143005.png",
        "Screenshot from 2019-08-13 14-30-05.png",
        "Screen Shot 2019-08-13 at 2.30.05\u202fPM.png",
        "Bildschirmfoto 2019-08-13 um 14.30.05.png",
        "Captura de pantalla 2019-08-13 a las 14.30.05.png",
        "WhatsApp Image 2019-08-13 at 14.30.05 (2).jpeg",
        "signal-2019-08-13-143005.jpg",
        "photo_2019-08-13_14-30-05.jpg",
        "photo_12@13-08-2019_14-30-05.jpg",
        "vlcsnap-2019-08-13-14h30m05s123.png",
        "Photo Aug 13 2019, 2 30 05 PM.jpg",
        "Photo 08-13-2019, 14 30 05.jpg",
        f"FB_IMG_{datetime(2019, 8, 13, 14, 30, 5).timestamp():.0f}123.jpg",
        f"{datetime(2019, 8, 13, 14, 30, 5).timestamp():.0f}123.jpg",
    ],
)
def test_a_date_with_its_time(name):
    assert date_in_name(name) == "2019-08-13T14:30:05"


@pytest.mark.parametrize(
    "name",
    [
        "IMG-20190812-WA0003.jpg",
        "IMG_20190812_0001.jpg",
        "scan 20190812_987654.tif",
        "2019.08.12 beach.jpg",
        "Oma 12.08.2019.jpg",
        "12 August 2019.jpg",
        "2019年8月12日.jpg",
    ],
)
def test_a_date_alone(name):
    assert date_in_name(name) == "2019-08-12T00:00:00"


@pytest.mark.parametrize(
    "name",
    [
        "IMG_2019.jpg",
        "P1020304.JPG",
        "000000201908.jpg",
        "19120304.jpg",
        "20191345.jpg",
        "20990101.jpg",
        "03-04-2019.jpg",
        "Snapchat-1565612345.jpg",
        "20190812345_ab12cd34ef_o.jpg",
        "20120812_10155512345678_1234567_n.jpg",
        "20190812-1a2b-4c3d-8e4f-0123456789ab.jpg",
        "fe20190812ab34cd.jpg",
        "x7Kq20190812Zp3.jpg",
        "9780201633610.jpg",
        "1920x1080.png",
    ],
)
def test_no_date(name):
    assert date_in_name(name) is None


def test_hashes_and_counters_give_no_date():
    chance = random.Random(0)
    for number in range(3000):
        digest = hashlib.sha1(b"%d" % number).hexdigest()
        for stem in (digest, uuid.UUID(digest[:32]), f"{number:08}", chance.randrange(10**17, 10**19)):
            assert date_in_name(f"{stem}.jpg") is None
