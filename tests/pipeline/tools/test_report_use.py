"""The report as a reviewer uses it, in Chromium and in Firefox."""

import io
import json

import numpy as np
import pytest
from scipy.ndimage import binary_erosion

from openarm_pipeline.tools.report import report
from support.browsers import ChromiumTab, FirefoxTab, chromium, firefox
from support.hand_kept import two_link_arm
from support.projects import commit_all, copy_openarm, edit
from support.reports import weighed_arm

pytestmark = pytest.mark.engines

STATE = """[...document.querySelectorAll('.panel input, .panel select')].map((each) => [each.value, each.checked])
    .concat(['joints', 'tcps', 'caption', 'robot-summary'].map((id) => document.getElementById(id).innerText))"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    if request.param == "chromium":
        with chromium() as running:
            yield ChromiumTab, running
    else:
        with firefox(tmp_path_factory.mktemp("profile")) as running:
            yield FirefoxTab, running


@pytest.fixture
def open_page(browser):
    tabs = []

    def opened(path, width=1100):
        tabs.append(browser[0](browser[1], width, 760))
        tabs[-1].goto(path.as_uri())
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.close()
        assert tab.errors == []


@pytest.fixture(scope="module")
def heavier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("heavier")
    description = copy_openarm(folder)
    commit_all(folder)
    edit(description / "weighings.csv", "Gripper,312", "Gripper,322")
    return report(description, folder, revision="HEAD", models=folder).path


def at(tab, selector, expression):
    return tab.evaluate(f"((e) => {expression})(document.querySelector({json.dumps(selector)}))")


def box(tab, selector):
    return at(tab, selector, "e.getBoundingClientRect().toJSON()")


def choose(tab, selector, value):
    at(tab, selector, f"(e.value = {json.dumps(value)}, e.dispatchEvent(new Event('change')))")


def type_position(tab, joint, text):
    at(tab, f"input[aria-label^='{joint} in']", "(e.focus(), e.select())")
    for key in (*text, "Enter"):
        tab.press(key)


def picture(tab):
    """What is on the screen of the view, without its edge, where the focus ring is."""
    from PIL import Image

    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done())))")
    screen, view = np.asarray(Image.open(io.BytesIO(tab.screenshot())).convert("RGB"), int), box(tab, "#view")
    return screen[
        max(int(view["top"]), 0) + 8 : int(view["bottom"]) - 8, int(view["left"]) + 8 : int(view["right"]) - 8
    ]


def amber(image):
    red, green, blue = np.moveaxis(image, 2, 0)
    return (red > 150) & (green > 100) & (blue < 70)


def cyan(image):
    red, green, blue = np.moveaxis(image, 2, 0)
    return (red < 90) & (green > 130) & (blue > 150)


def test_a_click_marks_a_body_and_tells_its_mass_in_sight_through_a_drag_and_for_each_side(open_page, heavier):
    tab = open_page(heavier)
    row, column = np.argwhere(binary_erosion(amber(picture(tab))))[0].tolist()
    view = box(tab, "#view")
    tab.drag((view["left"] + 8 + column, int(view["top"]) + 8 + row))
    finger, _, words = at(tab, "#caption", "e.innerText").partition(": ")
    assert finger.endswith("_finger") and words.startswith("74.32 → 79.32 ± 0.49 g")
    at(tab, "#caption", "(e.style.borderColor = 'black')")
    assert cyan(picture(tab)).sum() > 100
    assert view["bottom"] > 760 > box(tab, "#caption")["bottom"]
    tab.drag(*((view["left"] + x, view["top"] + 30) for x in (30, 50, 70)))
    assert at(tab, "#caption", "e.innerText").startswith(finger)
    choose(tab, "#side", "old")
    assert at(tab, "#caption", "e.innerText").startswith(f"{finger}: 74.32 ± 0.49 g")
    tab.press("Escape")
    assert not cyan(picture(tab)).any() and not at(tab, "#caption", "e.textContent")


def test_back_finds_controls_robot_and_torques_as_they_were_left(open_page, heavier):
    tab = open_page(heavier)
    first = tab.evaluate(STATE)
    choose(tab, "#variant", "openarm")
    choose(tab, "#side", "old")
    type_position(tab, "openarm_joint2", "-40")
    at(tab, "#show-frames", "e.click()")
    at(tab, "#view", "(e.focus(), e.scrollIntoView())")
    tab.press("ArrowLeft")
    left, seen = tab.evaluate(STATE), picture(tab)
    assert first[-1] == "15.94 kg, 18 joints" and left[-1] == "Old: 6.089 kg, 9 joints"
    (other := heavier.with_name("other.html")).write_text("<!DOCTYPE html><title>Other</title>")
    tab.goto(other.as_uri())
    tab.back()
    at(tab, "#view", "e.scrollIntoView()")
    assert tab.evaluate(STATE) == left and np.abs(picture(tab) - seen).mean() < 0.1


def test_zero_keeps_the_single_arm_in_view(open_page, heavier):
    tab = open_page(heavier)
    choose(tab, "#variant", "openarm")
    at(tab, "#zero", "(e.click(), document.getElementById('view').scrollIntoView())")
    image = picture(tab)
    robot = image.max(axis=2) < 110
    assert amber(image).sum() > 50 and not (robot[[0, -1]].any() or robot[:, [0, -1]].any())


def test_the_keyboard_turns_zooms_and_moves_a_joint(open_page, tmp_path):
    tab = open_page(report(two_link_arm(tmp_path), tmp_path).path)
    at(tab, "#view", "(e.focus(), e.scrollIntoView())")
    views = [picture(tab)]
    for key in ("ArrowLeft", "ArrowUp", "-", "Home"):
        tab.press(key)
        views.append(picture(tab))
        assert (np.abs(views[-1] - views[-2]).max(axis=2) > 24).sum() > 500, key
    assert np.abs(views[-1] - views[0]).mean() < 0.1
    type_position(tab, "shoulder", "45")
    assert at(tab, "input[name=shoulder]", "e.valueAsNumber") == pytest.approx(np.pi / 4)
    type_position(tab, "shoulder", "450")
    assert at(tab, "input[name=shoulder]", "e.valueAsNumber") == pytest.approx(np.pi / 4)
    assert "from -57.3 to 114.59" in at(tab, "#joints", "e.innerText")


def test_a_change_shows_on_a_yellow_robot(open_page, tmp_path):
    description = two_link_arm(tmp_path, materials={"paint": {"color": [0.95, 0.7, 0.1, 1]}})
    blocks = json.loads(description.read_text())
    blocks["links"]["upper"] |= {"visuals": [{"box": [0.3, 0.1, 0.1], "material": "paint"}]}
    description.write_text(json.dumps(blocks))
    commit_all(tmp_path)
    edit(description, '"mass": 1.5', '"mass": 1.6')
    tab = open_page(report(description, tmp_path, revision="HEAD", models=tmp_path).path)
    at(tab, "#view", "e.scrollIntoView()")
    marked = picture(tab)
    at(tab, "#show-changed", "e.click()")
    plain = picture(tab)
    assert (np.abs(marked - plain).max(axis=2) > 100).sum() > 0.25 * amber(plain).sum() > 250


def test_a_phone_hides_no_column_and_has_no_small_print(open_page, heavier):
    tab = open_page(heavier, width=390)
    at(tab, "#parts", "(e.open = true)")
    shown = "[...document.querySelectorAll('body *')].filter((e) => e.checkVisibility())"
    assert tab.evaluate(f"{shown}.filter((e) => e.getBoundingClientRect().right > 390).map((e) => e.tagName)") == []
    assert tab.evaluate(f"{shown}.filter((e) => e.matches('text')).every((e) => e.getBoundingClientRect().height > 10)")
    assert "right_jaw" in at(tab, ".bars", "e.innerText")


@pytest.mark.parametrize(
    "name", ["The wrist bracket with its four screws, weighed again on Monday", "W" * 40, "支架" * 20]
)
def test_a_long_name_is_whole_within_the_diagram(open_page, tmp_path, name):
    tab = open_page(report(weighed_arm(tmp_path, name), tmp_path).path, width=1280)
    lefts = "[...e.querySelectorAll('text')].map((text) => text.getBBox().x)"
    assert name in at(tab, ".flow", "e.textContent") and 0 <= min(at(tab, ".flow", lefts)) < 100
