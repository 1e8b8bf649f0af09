"""Stacks, time, examples and offered filters over HTTP."""

import base64
import io

import httpx
import pytest
import scenes
from family import save
from servers import running

from sketchfind import Library
from sketchfind.web.app import create_app


@pytest.fixture(scope="module")
def trip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("second-try") / "trip"
    for seed in range(4):
        save(
            scenes.photo(seed),
            folder / f"{seed}.jpg",
            f"2021-0{seed + 1}-01 10:00",
            town="Rome",
            tags=["New York"],
        )
    save(scenes.photo(0).resize((300, 225)), folder / "small.jpg")
    with Library(folder.parent / "index") as library:
        library.add(folder, model=False, sizes=[16])
        yield library


@pytest.fixture(scope="module")
def api(trip):
    with running(create_app(trip)) as url, httpx.Client(base_url=f"{url}/api", timeout=120) as client:
        yield client


def search(api, **request):
    return api.post("/search", json=request).raise_for_status().json()


def test_a_stacked_list_by_date_is_read_page_by_page(api):
    first = search(api, stack=True, limit=3)
    assert (first["sort"], first["length"], first["total"], first["ranked"]) == ("newest", 4, 5, False)
    assert first["months"][0] == {"month": "2021-04", "count": 1}
    (last,) = search(api, stack=True, offset=3, listing=first["listing"])["results"]
    assert (last["rank"], last["place"], last["date_guessed"]) == (4, "Rome", False)
    assert [(each["path"][-9:], each["date_guessed"]) for each in last["stack"]] == [("small.jpg", True)]


def test_ids_and_files_mix_as_examples(api, trip):
    scenes.photo(2).save(stream := io.BytesIO(), "PNG")
    first, second = (trip.search(filter=f"name:{seed}")[0].id for seed in (1, 3))
    request = {"like": [first], "like_file": base64.b64encode(stream.getvalue()).decode(), "unlike": second}
    found = search(api, **request, method="cs")["results"]
    expected = trip.search(like=[first, stream.getvalue()], unlike=second, method="cs")
    assert [hit["id"] for hit in found] == [hit.id for hit in expected]
    assert len(found) == 3


def test_offered_filters_work(api):
    (id,) = (hit["id"] for hit in search(api, filter=["place:rome", "month:feb"])["results"])
    offered = [
        *api.get("/suggestions", params={"text": "pizza rome 2021"}).json(),
        *api.get("/completions", params={"filter": "ne"}).json(),
        *api.get("/tags").json(),
        *api.get(f"/pictures/{id}/leads").json(),
    ]
    assert len(offered) == 8
    assert [hit["id"] for hit in search(api, filter=[each["filter"] for each in offered])["results"]] == [id]
    around = api.get(f"/pictures/{id}/neighbours", params={"count": 1}).json()
    assert [around[side][0]["date"][:7] for side in ("before", "after")] == ["2021-01", "2021-03"]
    assert len(api.get("/timeline", params={"filter": ["rome", "date:2021-02.."]}).json()) == 3


def test_methods_offer_what_is_stored(api):
    methods = {method["name"]: method for method in api.get("/methods").json()}
    options = {option["name"]: option for option in methods["arp-idm"]["options"]}
    assert (options["size"]["stored"], options["warp"]["stored"]) == ([16, 32], None)
    assert "like" in methods["eh+cs"]["takes"]
    sketch = scenes.drawing(1).model_dump()
    for beta in options["beta"]["stored"]:
        assert search(api, sketch=sketch, method={"name": "arp", "beta": beta, "grid": "8 x 4"})["results"]
    refusal = api.post("/search", json={"sketch": sketch, "method": {"name": "arp", "grid": "big"}}).json()
    assert "like 8x4 or" in refusal["detail"]


def test_visitors_are_offered_only_what_they_may_use(trip):
    with (
        running(create_app(trip, read_only=True)) as url,
        httpx.Client(base_url=f"{url}/api", timeout=120) as api,
    ):
        examples = [usage["example"] for usage in api.get("/filter-fields").json()]
        assert "tag:york" in examples
        assert search(api, filter=examples)["passing"] == 0
        answer = search(api, stack=True)
        around = api.get(f"/pictures/{answer['results'][0]['id']}/neighbours").text
    assert not [word for word in ("trip", ".jpg", "Rome") if word in str(answer) + around]
