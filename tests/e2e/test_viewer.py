"""Pages from --html, opened in Chromium and worked as a person would work them."""

import json
import re

import pytest
from harness import TOP, plugin, wait_for
from playwright.sync_api import expect

GAMES = sorted(path.name for path in (TOP / "core/games").iterdir())
GALLERY = ("gallery", "--plugin", plugin("gallery"))
DUEL = ("lane_race", "--set", "mode=duel", "--agent", "income", "--agent", "spend")
HOSTILE = "</script><b>x<!--<script>&amp;\"'%s"
WALKER = 1

slow = pytest.mark.slow


def replay_in(path):
    return json.loads(re.search(r'id="spar-data">(.*?)</script>', path.read_text())[1])


class Viewer:
    def __init__(self, page):
        self.page = page
        assert self.ask("viewer !== null")

    def ask(self, expression):
        return self.page.evaluate(f"spar.viewer.ready.then((viewer) => {expression})")

    def part(self, name):
        return self.page.locator(f".viewer-{name}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, label):
        self.page.get_by_label(label, exact=True).click()

    def place_of(self, shape):
        return self.ask(f"viewer.stage.locate({shape})")

    def select(self, shape):
        self.page.mouse.click(**self.place_of(shape))

    def pixels(self):
        return self.ask("viewer.stage.canvas.toDataURL()")

    def expect_frame(self, frame):
        expect(self.part("place")).to_contain_text(f"frame {frame} of")

    def rest(self):
        wait_for(lambda: self.ask("viewer.controls.share === 1"), "the glide to end")


@pytest.fixture
def watch(spar, browse):
    def play(*arguments, fragment="", status=0, **options):
        spar("play", *arguments, "--html", "match.html", status=status)
        return Viewer(browse(spar.folder / "match.html", fragment, **options))

    return play


def test_a_page_changes_nothing_that_is_printed(spar):
    for flags in (["--json"], ["--trace"], []):
        plain = spar("play", *DUEL, "--ticks", 600, *flags)
        drawn = spar("play", *DUEL, "--ticks", 600, *flags, "--html", "a.html")
        assert (drawn.stdout, drawn.stderr) == (plain.stdout, plain.stderr)
    assert replay_in(spar.folder / "a.html")["state_hash"] in plain.stdout


def test_a_row_and_a_recording_give_the_page_of_their_match(spar):
    agents = ("--agent", "hold20", "--agent", "random")
    spar.run({"game": "pig", "agents": ["hold20", "random"], "seeds": 1})
    spar("play", "pig", *agents, "--html", "played.html", "--record", "match.json")
    spar("replay", "out", 0, "--html", "row.html")
    spar("replay", "match.json", "--html", "recorded.html")
    played, row, recorded = (
        replay_in(spar.folder / f"{name}.html") for name in ("played", "row", "recorded")
    )
    assert row == played
    # A recording keeps no reasons.
    assert {**recorded, "film": ""} == {**played, "film": ""}


def test_a_page_that_cannot_be_written_is_named(spar):
    done = spar("play", "pig", "--html", "no/such.html", status=3)
    assert "no/such.html: cannot write" in done.stderr


def test_a_scene_that_crashes_costs_only_the_page(spar):
    done = spar("play", *GALLERY, "--set", "show=crash", "--html", "a.html", "--json", status=1)
    assert json.loads(done.stdout)["end"] == "done"
    assert "cannot be drawn: it was ended by signal" in done.stderr
    assert not list(spar.folder.iterdir())


def test_a_game_that_does_not_repeat_gets_no_false_page(spar):
    flaw = ("--plugin", plugin("broken"), "--set", "flaw=plays_to_the_gallery")
    done = spar("play", "broken", *flaw, "--html", "a.html", status=1)
    assert "try spar check game broken" in done.stderr
    assert not list(spar.folder.iterdir())


@slow
def test_every_listed_game_is_clicked_through_below(spar):
    assert sorted(spar.json("list")["games"]) == GAMES


@slow
@pytest.mark.parametrize("game", [*GAMES, "gallery", "market"])
def test_clicking_through_a_replay(watch, game):
    plugins = [] if game in GAMES else ["--plugin", plugin(game)]
    viewer = watch(game, *plugins, "--ticks", 600)
    last = viewer.ask("viewer.controls.last")
    assert viewer.ask("viewer.match.replay.has_scene") == (game != "market")
    assert viewer.ask("viewer.match.replay.scene_fault") == ""

    def look():
        return viewer.part("picture").inner_text() if game == "market" else viewer.pixels()

    first = look()
    viewer.click("Step on")
    viewer.expect_frame(1)
    viewer.click("Last frame")
    viewer.expect_frame(last)
    expect(viewer.part("status")).to_contain_text("The end")
    expect(viewer.page.locator(".viewer-row.is-future")).to_have_count(0)
    assert look() != first
    viewer.page.get_by_label("Frame", exact=True).fill(str(last // 2))
    viewer.expect_frame(last // 2)
    if game != "market":
        viewer.press("]")
        expect(viewer.part("panel").locator("h3")).not_to_have_text("Match")
    viewer.part("views").locator("button").last.click()
    viewer.click("Light or dark")
    # Every shape of some frames is painted, part-way through its glide too.
    viewer.ask(
        "[0.2, 0.5, 0.9].map((at) => viewer.go({frame: `${100 * at}%`, share: at, seat: 0}))"
    )


@slow
def test_playing_pausing_and_stepping_by_mouse_and_keys(watch):
    viewer = watch(*GALLERY, "--set", "turns=40")
    viewer.press("ArrowRight")
    viewer.expect_frame(1)
    viewer.press("Shift+ArrowRight", "ArrowLeft")
    viewer.expect_frame(10)
    viewer.click("Step back")
    viewer.expect_frame(9)
    viewer.press("End")
    viewer.expect_frame(40)
    viewer.press("Home", "ArrowDown", "ArrowDown", "Space")
    expect(viewer.page.get_by_label("Speed")).to_have_value("0.25")
    viewer.click("Pause")
    assert not viewer.ask("viewer.controls.isPlaying")
    viewer.press(*["ArrowUp"] * 9, "Space")
    expect(viewer.page.get_by_label("Speed")).to_have_value("32")
    viewer.expect_frame(40)
    expect(viewer.page.get_by_label("Play", exact=True)).to_be_visible()
    viewer.part("row").filter(has_text="Turn 39.").click()
    viewer.expect_frame(39)
    expect(viewer.page).to_have_url(re.compile("#frame=39$"))
    viewer.press("ArrowLeft")
    viewer.expect_frame(38)
    viewer.page.get_by_role("button", name="Log", expanded=True).click()
    expect(viewer.part("rows")).to_be_hidden()


@slow
def test_a_shape_glides_and_a_selection_follows_it_into_a_second_window(watch):
    viewer = watch(*GALLERY, fragment="frame=1&share=0.25")
    quarter = viewer.place_of(WALKER)["x"]
    viewer.press("Home")
    start, plain = viewer.place_of(WALKER)["x"], viewer.pixels()
    viewer.select(WALKER)
    assert viewer.pixels() != plain
    viewer.press("ArrowRight")
    viewer.rest()
    # The storm sways the picture a little.
    assert quarter - start == pytest.approx((viewer.place_of(WALKER)["x"] - start) / 4, abs=1)
    expect(viewer.part("panel")).to_contain_text(re.compile("walker.*Steps1"))

    with viewer.page.expect_popup() as opened:
        viewer.page.get_by_text("Pop out").click()
    expect(viewer.part("panel")).to_have_count(0)
    viewer.press("Home")
    expect(opened.value.locator(".viewer-panel")).to_contain_text("Steps0")
    opened.value.keyboard.press("End")
    expect(opened.value.locator(".viewer-panel")).to_contain_text("Steps4")
    opened.value.close(run_before_unload=True)
    expect(viewer.part("panel")).to_contain_text("Steps4")

    viewer.select(WALKER)
    expect(viewer.part("panel").locator("h3")).to_have_text("tile")
    viewer.press("Escape")
    expect(viewer.part("panel").locator("h3")).to_have_text("Match")


@slow
def test_a_seat_sees_no_secret_in_the_picture_the_panel_or_the_log(watch):
    viewer = watch(*GALLERY, fragment="frame=2")
    everything = viewer.page.locator(".viewer")
    expect(everything).to_contain_text("4,711")
    expect(everything).to_contain_text("Turn 1.")
    viewer.press("v")
    expect(viewer.part("legend")).to_contain_text("secret")
    viewer.press("v")
    expect(everything).not_to_contain_text(re.compile(r"secret|4,?711|Turn 1\.", re.IGNORECASE))
    expect(everything).to_contain_text("Turn 2.")

    viewer = watch(*DUEL, "--ticks", 1, fragment="frame=1")
    bought = viewer.part("reasons").locator("strong").inner_text()
    expect(viewer.part("reasons")).to_contain_text("rules[")
    assert bought.startswith("shrine@")
    assert viewer.ask("viewer.shapes.some(({kind}) => kind === 'on order')")
    viewer.press("v", "v")
    assert not viewer.ask("viewer.shapes.some(({kind}) => kind === 'on order')")
    viewer.press("ArrowRight", "ArrowRight")
    expect(viewer.page.locator("aside")).not_to_contain_text(bought)


@slow
def test_names_stay_text(spar, watch):
    script = spar.write("mine.json", {"rules": [{"action": "go", "if": "'<b>' == '<b>'"}]})
    agent = spar.write(
        "a.json", {"name": HOSTILE, "type": "scripted", "options": {"script": script}}
    )
    viewer = watch(
        *GALLERY, "--set", f"text={HOSTILE}", *["--agent", f"@{agent}"] * 2,
        fragment="frame=-1&select=walker",
    )  # fmt: skip
    for name in ("views", "readout", "caption", "legend", "panel", "reasons", "log", "status"):
        expect(viewer.part(name)).to_contain_text(HOSTILE)
    expect(viewer.page.locator("b")).to_have_count(0)


@slow
def test_a_globe_has_two_sides_and_turns(watch):
    viewer = watch(*GALLERY, "--set", "show=globe")
    far, near = 3, 403
    before = viewer.place_of(near)
    assert before["x"] < viewer.place_of(far)["x"]
    viewer.select(far)
    expect(viewer.part("panel")).to_contain_text("mark 0")
    viewer.page.mouse.move(**before)
    viewer.page.mouse.down()
    viewer.page.mouse.move(before["x"] + 60, before["y"])
    viewer.page.mouse.up()
    assert viewer.place_of(near)["x"] > before["x"] + 20
    expect(viewer.part("panel")).to_contain_text("mark 0")


def crowd_at(tick, size=40):
    """As gallery.c draws it."""
    members = [(n + tick // 3) % size for n in range(size)]
    return [
        [
            i if i % 4 else 0,
            20 * (age % 50) - 300,
            30 * i,
            [f"{-age:03}", f"{10 * age:03}"][: age % 3 if i % 4 else 0],
        ]
        for i in members
        if ((age := tick // (1 + i % 5)) + i) % 7
    ]


@slow
def test_every_frame_comes_back_as_it_was_drawn(watch):
    viewer = watch(*GALLERY, "--set", "show=crowd", "--set", "turns=10", "--set", "beats=6")
    read = "(s) => [s.id, s.x, s.y, s.facts.map(({value}) => value)]"
    for seat in (-1, 1):
        frames = (
            f"viewer.match.frames.map((_, i) => viewer.match.view({seat}).shapes(i).map({read}))"
        )
        assert json.loads(viewer.ask(f"JSON.stringify({frames})")) == list(map(crowd_at, range(61)))


@slow
def test_a_long_match_is_thinned_to_fit_and_says_so(watch):
    sizes = ("crowd=2", "turns=14", "beats=1000")
    viewer = watch(*GALLERY, "--set", "show=crowd", *[f"--set={size}" for size in sizes])
    expect(viewer.part("status")).to_contain_text("one frame in 2")
    viewer.press("End")
    expect(viewer.part("place")).to_have_text("tick 14000 · frame 7000 of 7000")


@slow
@pytest.mark.parametrize(
    ("arguments", "status", "told"),
    [
        (["pig", "--agent", "random", "--agent", "faulty:fault=abort"], 0, "crash"),
        (["broken", "--set", "flaw=crashes", "--seed", 3], 1, "game fault"),
        (["broken", "--set", "flaw=bad_shape"], 0, "scene has a fault"),
    ],
    ids=["agent", "game", "scene"],
)
@pytest.mark.plain
def test_a_match_with_a_fault_is_shown_up_to_it(watch, arguments, status, told):
    plugins = ("--plugin", plugin("faulty"), "--plugin", plugin("broken"))
    viewer = watch(*arguments, *plugins, status=status, fragment="frame=-1")
    expect(viewer.part("status")).to_contain_text(told)


def test_the_log_names_what_the_game_numbers(watch):
    viewer = watch("tower_defense", "--agent", "balanced", "--ticks", 1, fragment="frame=-1")
    tower, site = viewer.ask("viewer.match.log.find(({isAction}) => isAction).action").split("@")
    viewer.page.get_by_label("What the log shows").select_option("built")
    expect(viewer.part("log")).to_contain_text(f"Site {site} got tower {tower} for")


def test_a_notebook_is_wide_enough_for_every_metric_of_four_seats(watch):
    settings = ("--set", "seats=4", "--set", "time_limit_seconds=10")
    viewer = watch("territory", *settings, viewport={"width": 720, "height": 640})
    expect(viewer.part("panel")).to_contain_text("home_hp")
    parts = viewer.part("panel").locator("*")
    cut = "(all) => all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent)"
    assert parts.evaluate_all(cut) == []
