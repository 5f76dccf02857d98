"""The report in Chromium, with software WebGL."""

import io
import json
from contextlib import contextmanager

import mujoco
import numpy as np
import pytest

from openarm_pipeline.tools.report import report
from support.browsers import chromium
from support.hand_kept import two_link_arm
from support.projects import OPENARM, emit
from support.reports import NASTY, changed_openarm, weighed_arm

pytestmark = pytest.mark.engines

# three.js hands each scene to its developer tools, so the test sees the very objects that are drawn.
WATCH = """window.__THREE_DEVTOOLS__ = new EventTarget();
__THREE_DEVTOOLS__.addEventListener("observe", ({ detail }) => { if (detail.isScene) window.drawn = detail; });"""
POSES = """([side, names]) => names.map(
    (name) => drawn.getObjectByName(side).getObjectByName(name).matrixWorld.clone().transpose().elements)"""
CORNERS = """(name) => {
    const [mesh] = drawn.getObjectByName("new").getObjectByName(name).children;
    const points = mesh.geometry.attributes.position;
    const at = (index) => mesh.position.clone().fromBufferAttribute(points, index);
    return Array.from({ length: points.count }, (_, index) => mesh.localToWorld(at(index)).toArray());
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@contextmanager
def opened(browser, path, width=1100, script=WATCH, **options):
    """Fails on any error in the console, and on any request but that for the page."""
    page = browser.new_page(viewport={"width": width, "height": 760}, offline=True, **options)
    errors, requests = [], []
    # The software driver warns of its own speed.
    page.on("console", lambda message: "GL Driver Message" in message.text or errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.add_init_script(script)
    page.goto(path.as_uri())
    yield page
    page.close()
    assert errors == [] and requests == [path.as_uri()]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A report of the changed OpenArm against its last commit, with the models of both."""
    folder = tmp_path_factory.mktemp("project")
    description = changed_openarm(folder)
    report(description, folder, revision="HEAD", models=folder)
    emit(description, folder / "new")
    emit(OPENARM, folder / "old")
    return folder


def picture(page):
    from PIL import Image

    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return np.asarray(Image.open(io.BytesIO(page.locator("#view").screenshot())).convert("RGB"), int)


def differing(a, b):
    return int((np.abs(a - b).max(axis=2) > 24).sum())


def slide(page, name, value):
    page.locator(f"input[name='{name}']").evaluate(
        "(slider, value) => { slider.value = value; slider.dispatchEvent(new Event('input')); }", value
    )


def posed(path, positions):
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    for name, value in positions.items():
        data.joint(name).qpos = value
    mujoco.mj_forward(model, data)
    return model, data


@pytest.mark.parametrize("variant", ["openarm", "openarm_bimanual"])
def test_sliders_put_both_robots_where_mujoco_does_and_show_its_torques(browser, project, variant):
    files = {side: project / side / f"mjcf/openarm_v1/{variant}.xml" for side in ("new", "old")}
    model, random = posed(files["new"], {})[0], np.random.default_rng(1)
    joints = [model.joint(i) for i in range(model.njnt) if not model.joint(i).name.endswith("finger_joint2")]
    q = {joint.name: random.uniform(*joint.range) for joint in joints}
    followers = {name[:-1] + "2": name for name in q if "finger" in name}
    bodies = [model.body(i).name for i in range(1, model.nbody)]
    with opened(browser, project / "report.html") as page:
        page.select_option("#variant", variant)
        sliders = page.eval_on_selector_all("#joints > * > input", "(all) => all.map((s) => [s.name, +s.min, +s.max])")
        assert sliders == [[joint.name, *map(pytest.approx, joint.range)] for joint in joints]
        at_home = picture(page)
        for name, value in q.items():
            slide(page, name, value)
        assert differing(at_home, picture(page)) > 1000
        for side, file in files.items():
            _, data = posed(file, q | {follower: q[leader] for follower, leader in followers.items()})
            X = np.reshape(page.evaluate(POSES, [side, bodies]), (-1, 4, 4))
            np.testing.assert_allclose(X[:, :3, 3], data.xpos[1:], atol=1e-9)
            np.testing.assert_allclose(X[:, :3, :3].reshape(-1, 9), data.xmat[1:], atol=1e-9)

            page.select_option("#side", side)
            shown = [float(text.split()[0].replace("−", "-")) for text in page.locator(".effort").all_inner_texts()]
            held = {name: data.joint(name).qfrc_bias[0] for name in q}
            held |= {leader: held[leader] + data.joint(other).qfrc_bias[0] for other, leader in followers.items()}
            np.testing.assert_allclose(shown, list(held.values()), atol=5.1e-4)
        page.select_option("#side", "both")
        page.click("#home")
        assert differing(at_home, picture(page)) == 0


def test_a_mirrored_mesh_is_drawn_where_mujoco_has_it(browser, project):
    model, data = posed(project / "new/mjcf/openarm_v1/openarm_bimanual.xml", {})
    geom = model.body("openarm_left_link7").geomadr[0]
    mesh = model.mesh(model.geom_dataid[geom])
    points = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]] @ data.geom_xmat[geom].reshape(3, 3).T
    with opened(browser, project / "report.html") as page:
        page.click("#zero")
        corners = np.array(page.evaluate(CORNERS, "openarm_left_link7"))
    directions = np.random.default_rng(0).normal(size=(3, 50))
    reach = ((points + data.geom_xpos[geom]) @ directions).max(axis=0)
    np.testing.assert_allclose((corners @ directions).max(axis=0), reach, atol=1e-5)


def test_each_switch_changes_the_picture_and_changes_it_back(browser, project):
    with opened(browser, project / "report.html") as page:
        start = picture(page)
        for switch in ("visuals", "collisions", "inertia", "frames", "changed"):
            page.click(f"#show-{switch}")
            assert differing(start, picture(page)) > 100, switch
            page.click(f"#show-{switch}")
            assert differing(start, picture(page)) == 0, switch
        views = [start]
        for side in ("old", "new"):
            page.select_option("#side", side)
            views.append(picture(page))
            assert all(differing(views[-1], other) > 100 for other in views[:-1]), side


def test_a_swipe_across_the_sliders_scrolls_and_only_a_knob_moves_a_joint(browser, project):
    with opened(browser, project / "report.html", width=390, has_touch=True, is_mobile=True) as page:
        slider, session = page.locator("input[name='openarm_left_joint3']"), page.context.new_cdp_session(page)

        def swipe(share, dx, dy):
            slider.evaluate("(e) => scrollBy(0, e.getBoundingClientRect().top - 600)")
            box, start = slider.bounding_box(), page.evaluate("scrollY")
            x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
            for step in range(6):
                point = {"x": x + dx * step / 5, "y": y + dy * step / 5}
                kind = "touchMove" if step else "touchStart"
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            page.wait_for_timeout(300)
            return float(slider.input_value()), start

        assert swipe(0.5, 80, 0)[0] > 0.3
        page.click("#zero")
        value, start = swipe(0.1, 5, -150)
        assert value == 0 and page.evaluate("scrollY") != start


def test_the_legend_names_the_colours_that_are_shown(browser, project):
    with opened(browser, project / "report.html") as page:
        assert "red torque" in page.inner_text("#robot") and "Green" not in page.inner_text("#robot")
        page.click("#show-collisions")
        page.click("#show-inertia")
        assert "gripper's pad" in page.inner_text("#robot") and "under the floor" in page.inner_text("#robot")


def test_a_robot_without_shapes_is_drawn_by_its_inertia_and_a_click_names_a_body(browser, tmp_path):
    description = two_link_arm(tmp_path)
    blocks = json.loads(description.read_text())
    description.write_text(json.dumps(blocks | {"links": {"base": blocks["links"]["base"]}}))
    with opened(browser, report(description, tmp_path).path) as page:
        assert not page.is_visible("#show-visuals") and not page.is_visible("#side")
        page.click("#view")
        assert (
            page.inner_text("#caption")
            == "base: 2000.00 g, no uncertainty stated\nCentre of mass at (0.0, 0.0, 20.0) mm"
        )
        boxed = picture(page)
        page.click("#show-inertia")
        assert differing(boxed, picture(page)) > 1000


def test_users_text_stays_text_and_the_figures_work_without_webgl(browser, tmp_path):
    path = report(weighed_arm(tmp_path, NASTY), tmp_path).path
    with opened(browser, path, script="HTMLCanvasElement.prototype.getContext = () => null") as page:
        assert page.title() == "arm" and page.locator("img").count() == 0 and NASTY in page.inner_text("header")
        assert "no WebGL" in page.inner_text("#caption")
        level = page.locator(".effort").first.inner_text()
        slide(page, "shoulder", 1.0)
        assert page.locator(".effort").first.inner_text() != level
