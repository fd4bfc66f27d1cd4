"""A stored exploration of 80 screens, with a tab bar on each."""

import random
from io import BytesIO

from PIL import Image

from devices import Platform
from mobiletester.accessibility.finding import Box
from mobiletester.reports.exploration import Exploration, ExplorationFinding, MapEdge, MapScreen, WrittenCase
from mobiletester.runs.events import now
from mobiletester.runs.store.database import Database
from mobiletester.runs.store.explorations import ExplorationStore
from tests.rig.server import phone
from tests.web.bakery import MARKUP

SCREENS, TABS = 80, (2, 3, 4, 5)
UNREACHED = range(10, SCREENS + 1, 10)


def name_of(id):
    return {2: MARKUP, 3: "A name that is far too long for its place on the map " * 2}.get(id, f"Screen {id}")


def large_map():
    chance, ids = random.Random(1), range(1, SCREENS + 1)
    found = [(1 if id in TABS else chance.randint(2, max(5, id // 2)), id) for id in ids[1:]]
    tab_bars = [(id, tab) for id in ids[1:] for tab in TABS if tab != id]
    paths = {1: ()}
    for source, target in found:
        paths[target] = (*paths[source], f'Tap "{name_of(target)}"')
    case = WrittenCase(name=f"Reach {MARKUP}", steps=paths[40], file="smoke/a.yaml", run_id="0" * 12, screens=(2, 40))
    box = Box(left=0.1, top=0.5, right=0.9, bottom=0.6)
    return Exploration(
        id="large",
        package_name="com.example.large",
        seed=1,
        minutes=5,
        started_at=now(),
        ended_at=now(),
        device="virtual-android",
        platform=Platform.ANDROID,
        status="finished",
        phase="ended",
        screens=[
            MapScreen(
                id=id,
                name=name_of(id),
                path=paths[id],
                avoided=("Delete account",),
                has_picture=True,
                reached_by=() if id in UNREACHED else ("Sign in",),
            )
            for id in ids
        ],
        edges=[MapEdge(source=source, target=target, step=paths[target][-1]) for source, target in found + tab_bars],
        findings=[
            ExplorationFinding(kind="dead_control", title=f"{MARKUP} does nothing", screen=2, box=box, case=case),
            ExplorationFinding(kind="crash", title="The app crashed", detail="at Cart\n" * 60, screen=40, case=case),
        ],
        suite=[case],
        notes=[f"The suite leaves out {MARKUP}."],
    )


async def show_large_map(web):
    exploration, picture = large_map(), BytesIO()
    Image.open(BytesIO(phone().screenshot().data)).reduce(4).save(picture, "JPEG")
    database = await Database.open(web.served.lab.settings.data_dir)
    try:
        store = ExplorationStore(database)
        await store.add("server-invented", exploration)
        await store.save(exploration, {f"screens/{id}.jpg": picture.getvalue() for id in range(1, SCREENS + 1)})
    finally:
        await database.close()
    await web.open(f"/explore/{exploration.id}")
