"""Files that are not models, or that would read or allocate without bound, are refused with the cause."""

import os

import pytest

from openarm_validation import InputError, compare, lint
from support.tiny_files import inertial, mjcf, urdf

BODY = '<body name="a"><geom size="0.1"/></body>'
NESTED = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "not well-formed XML"),
        ('<robot name="r">\n<link></robot>', r"bad.xml:2: not well-formed XML"),
        ("<sdf/>", "the root element is <sdf>"),
        ('<robot name="r"><disable_collisions link1="a" link2="b"/></robot>', "this is an SRDF"),
        ('<robot xmlns:xacro="urn:xacro">\n<xacro:arm/></robot>', "bad.xml:2: this is a xacro template"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{NESTED}]><robot name="&e9;"/>', "entit"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{NESTED}]><mujoco>&e9;</mujoco>', "entit"),
        ('<!DOCTYPE r [<!ENTITY x SYSTEM "other.txt">]><robot name="r">&x;</robot>', "declares the XML entity 'x'"),
        ('<mujoco><include file="bad.xml"/></mujoco>', "includes itself"),
        ('<mujoco><asset><model file="bad.xml"/></asset></mujoco>', "includes itself"),
        ('<mujoco><include file="gone.xml"/></mujoco>', 'bad.xml:1: <include file="gone.xml">: no such file'),
        ('<mujoco><include file="scheme://nowhere/a.xml"/></mujoco>', "is a URL"),
        ('<mujoco><size memory="900G"/></mujoco>', "more memory"),
        ('<mujoco><asset><texture builtin="flat" width="90000" height="90000"/></asset></mujoco>', "more memory"),
        (
            f'<mujoco><worldbody><replicate count="999"><replicate count="999">{BODY}</replicate></replicate>'
            "</worldbody></mujoco>",
            "expands to over",
        ),
    ],
)
def test_refused_with_the_cause(content, words, tmp_path):
    (tmp_path / "other.txt").write_text("text of another file")
    (tmp_path / "bad.xml").write_text(content)
    with pytest.raises(InputError, match=words):
        lint(tmp_path / "bad.xml")


def test_includes_that_multiply_are_refused(tmp_path):
    mjcf(tmp_path, BODY, name="0.xml")
    for n in range(1, 20):
        path = mjcf(tmp_path, "", f'<include file="{n - 1}.xml"/>' * 10, name=f"{n}.xml")
    with pytest.raises(InputError, match="expands to over"):
        lint(path)


def test_an_entity_in_an_included_file_is_refused(tmp_path):
    (tmp_path / "part.xml").write_text('<!DOCTYPE m [<!ENTITY x "1">]><mujoco/>')
    with pytest.raises(InputError, match=r"part\.xml: declares the XML entity"):
        lint(mjcf(tmp_path, BODY, '<include file="part.xml"/>'))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_what_is_not_a_regular_file_is_never_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.stl")
    for path, words in (
        (tmp_path / "pipe.stl", "not a regular"),
        (tmp_path, "not a regular"),
        (tmp_path / "x", "No such"),
    ):
        with pytest.raises(InputError, match=words):
            lint(path)
    asset = '<asset><mesh file="pipe.stl"/></asset>'
    report = lint(mjcf(tmp_path, '<geom type="mesh" mesh="pipe"/>', asset))
    assert [str(error) for error in report.errors] == ["pipe.stl: no such file"]


def test_a_mesh_url_is_not_fetched(tmp_path):
    visual = '<visual><geometry><mesh filename="scheme://nowhere/a.stl"/></geometry></visual>'
    (finding,) = lint(urdf(tmp_path, f'<link name="a">{inertial(1)}{visual}</link>')).findings
    assert "not fetched" in finding.message


def test_includes_attachments_and_other_suffixes_are_read(tmp_path):
    (tmp_path / "parts").mkdir()
    mjcf(tmp_path / "parts", BODY, name="part.xml")
    whole = mjcf(tmp_path, BODY, name="whole.xml")
    included = mjcf(tmp_path, "", '<include file="parts/part.xml"/>', name="included.mjcf")
    asset = '<asset><model name="m" file="parts/part.xml"/></asset>'
    attached = mjcf(tmp_path, '<attach model="m" body="a" prefix="p_"/>', asset)
    assert compare(whole, included, strict=True).passed
    assert compare(whole, attached, prefix_b="p_", strict=True).passed


def test_what_engines_tolerate_is_read_but_hides_no_other_error(tmp_path):
    sloppy = "<!-- -- --><gazebo><sensor:camera/></gazebo>" * 150
    link = f'<link name="a">{inertial(-1)}</link>'
    assert [error.rule for error in lint(urdf(tmp_path, sloppy + link)).errors] == ["mass"]
    with pytest.raises(InputError, match="not well-formed"):
        lint(urdf(tmp_path, sloppy + link.removesuffix("</link>")))


def test_figures_that_overflow_are_errors(tmp_path):
    heavy = urdf(tmp_path, f'<link name="a">{inertial(1e300, xyz="1e200 0 0")}</link>')
    for path in (heavy, mjcf(tmp_path, '<body name="a" pos="inf 0 0"/>')):
        assert [(error.rule, error.subject) for error in lint(path).errors] == [("number", "a")]
        assert not compare(path, path).passed
