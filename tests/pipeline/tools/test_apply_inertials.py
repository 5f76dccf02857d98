"""`apply` on a small arm whose hand-kept files are written in every manner."""

import os
import re

import numpy as np
import pytest

from openarm_pipeline import InputError
from openarm_pipeline.tools import apply as applying
from support.hand_kept import dynamics, generated, replaced, saved, skeleton, two_link_arm
from support.reviewing import apply

Q = [0.7, -0.4]
STALE = '<inertial pos="0 0 0" mass="1" fullinertia="1 1 1 0 0 0"/>'
TOOL = f"""<body name="tool" pos="0.2 0 0" euler="0 0.5 0">{STALE}<body name="tip" pos="0 0 0.05"/></body>"""
MJCF = f"""<mujoco>
  <compiler angle="radian"/>
  <worldbody>
    <body name="base">
      {STALE}
      <body name="upper" pos="0 0 0.1">
        <!-- <inertial mass="7"/> is what we had before -->
        <joint name="shoulder" axis="0 1 0" range="-1 2"/>
        <inertial mass = '1'  pos="0   0	0"
                  fullinertia="1 1 1
                               0 0 0" />
        <body name="lower" pos="0.3 0 0">
          <joint name="elbow" axis="0 0 1" range="-1 2"/>
          {STALE}<!-- lower -->
          {TOOL}
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>"""
LOWER = f"{STALE}<!-- lower -->"


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    return two_link_arm(tmp_path_factory.mktemp("arm"))


@pytest.fixture(scope="module")
def right(arm):
    return dynamics(saved(arm.parent, "ours.xml", generated("arm", "mjcf", arm)), Q)


@pytest.fixture
def urdf(arm):
    return re.sub(r'<mass value="[1-9][\d.]*"', '<mass value="9"', generated("arm", "urdf", arm))


def unplaced(result):
    return {remark.subject: remark.message for remark in result.models[0].unplaced}


def mended(path, arm, right, **options):
    """Applies, and checks the dynamics and that a second run finds nothing to do."""
    result = apply(path, arm, write=True, **options)
    assert result.passed and result.written, result.as_text()
    np.testing.assert_allclose(dynamics(path, Q), right, atol=1e-10)
    assert apply(path, arm, **options).files == ()
    return result


def test_only_numbers_change_and_only_with_write(tmp_path, arm, right):
    path = saved(tmp_path, "a.xml", MJCF)
    shown = apply(path, arm)
    assert path.read_text() == MJCF and not shown.written
    assert "+        <inertial mass = '1.5'  pos=\"0.1   0.01\t0.02\"\n" in shown.diff
    mended(path, arm, right)
    assert skeleton(path.read_text()) == skeleton(MJCF)
    assert '<!-- <inertial mass="7"/>' in path.read_text()


@pytest.mark.parametrize(
    ("declared", "encoding", "mark", "newline"),
    [
        ("utf-8", "utf-8", "\ufeff", "\r\n"),
        ("ISO-8859-1", "latin-1", "", "\n"),
        ("Shift_JIS", "shift_jis", "", "\r\n"),
        ("UTF-16", "utf-16-le", "\ufeff", "\r\n"),
        ("UTF-16", "utf-16-be", "\ufeff", "\n"),
    ],
)
def test_encoding_and_line_ends_stay(tmp_path, arm, declared, encoding, mark, newline):
    good = replaced(
        generated("arm", "urdf", arm),
        ('encoding="utf-8"?>', f"encoding='{declared}'?>\n<!DOCTYPE robot>"),
        ('<link name="upper">', '<link name="upper" note="a > b"><!-- 5° ± 1 --><![CDATA[<mass value="1">]]>'),
        ("\n", newline),
    )
    path = saved(tmp_path, "a.urdf", mark + replaced(good, ('"1.5"', '"15"')), encoding)
    assert apply(path, arm, write=True).passed
    assert path.read_bytes() == (mark + good).encode(encoding)


def test_values_that_agree_keep_their_spelling(tmp_path, arm):
    spelt = [('"1.5"', '"15.000000000001e-1"'), ('"0.1 0.01 0.02"', '"+.1  1.0e-2 0.020"')]
    good = replaced(generated("arm", "mjcf", arm), *spelt)
    path = saved(tmp_path, "a.xml", replaced(good, ("0.020", "0.0200000001")))
    apply(path, arm, write=True)
    assert path.read_text() == replaced(good, ("0.020", "0.02"))


@pytest.mark.parametrize(
    ("tensor", "kept"),
    [
        ('quat="0.5 0.5 0.5 0.5" diaginertia="3 2 2"', ["quat", "diaginertia"]),
        ('diaginertia="3 2 2"', ["fullinertia"]),
        ('euler="0.1 0.2 0.3" diaginertia="3 2 2"', ["fullinertia"]),
        ('fullinertia="1 1 9 0 0 0"', ["fullinertia"]),
    ],
)
def test_each_form_of_tensor(tmp_path, arm, right, tensor, kept):
    path = saved(tmp_path, "a.xml", replaced(MJCF, (LOWER, f'<inertial pos="0 0 0" mass="1" {tensor}/><!-- lower -->')))
    mended(path, arm, right)
    line = next(line for line in path.read_text().splitlines() if "<!-- lower" in line)
    assert re.findall(r"(\w+)=", line) == ["pos", "mass", *kept]


def test_a_missing_inertial_is_added_in_the_files_manner(tmp_path, arm, right):
    tabs = replaced(MJCF, (LOWER, '<geom size="0.1"/>'), ('pos="0.3 0 0">', 'pos="0.3 0 0"> <!-- forearm -->'))
    tabs = tabs.replace("  ", "\t").replace("\n", "\r\n")
    path = saved(tmp_path, "a.xml", tabs)
    mended(path, arm, right)
    assert re.search(
        rb'<!-- forearm -->\r\n\t{5}<inertial pos="0.08 -0.01 0" [^\n]*/>\r\n\t{5}<joint', path.read_bytes()
    )


def test_urdf_links_without_an_inertial_or_an_origin(tmp_path, arm, right, urdf):
    text = re.sub(r'<link name="lower">.*?</link>', "<link name='lower' />", urdf, flags=re.DOTALL)
    path = saved(tmp_path, "a.urdf", replaced(text, ('<origin xyz="0.1 0.01 0.02" rpy="0 0 0"/>', "")))
    mended(path, arm, right)
    assert "  <link name='lower'>\n    <inertial>\n      <origin xyz='0.08 -0.01 0'/>" in path.read_text()


def test_a_urdf_inertials_rpy_stays(tmp_path, arm, right, urdf):
    origin = '<origin xyz="0.1 0.01 0.02" rpy="1 2 3"/>'
    path = saved(tmp_path, "a.urdf", replaced(urdf, ('<origin xyz="0.1 0.01 0.02" rpy="0 0 0"/>', origin)))
    mended(path, arm, right)
    assert origin in path.read_text()


def test_frames_chosen_differently_are_re_expressed(tmp_path, arm, right):
    """`upper` has its origin 50 mm along its axis and is turned a quarter about X, and all else is written to match."""
    text = replaced(
        MJCF,
        ('"upper" pos="0 0 0.1"', '"upper" pos="0 0.05 0.1" quat="1 1 0 0"'),
        ('axis="0 1 0"', 'axis="0 0 -1"'),
        ('"lower" pos="0.3 0 0"', '"lower" pos="0.3 0 0.05" quat="1 -1 0 0"'),
    )
    result = mended(saved(tmp_path, "a.xml", text), arm, right)
    [note] = result.models[0].notes
    assert note.subject == "upper" and "shifted by 50 mm and turned by 90°; re-expressed" in note.message


def test_a_link_that_sits_elsewhere_is_refused_until_the_user_says_so(tmp_path, arm):
    path = saved(tmp_path, "a.xml", replaced(MJCF, ('pos="0.3 0 0"', 'pos="0.31 0 0"')))
    result = apply(path, arm, write=True)
    assert list(unplaced(result)) == ["lower"] and "shifted by 10 mm" in unplaced(result)["lower"]
    assert not result.passed and LOWER in path.read_text() and 'mass="0.25"' in path.read_text()
    assert apply(path, arm, write=True, moved=["lower"]).passed
    assert 'pos="0.08 -0.01 0" mass="0.75"' in path.read_text()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([('pos="0.3 0 0"', 'pos="0.3 0 0" euler="0 0 1"'), ('0 0 1" range="-1 2"', '0 0 1" range="-2 1"')], "zero"),
        ([('pos="0.3 0 0"', 'pos="0.3 0.02 0"')], "does not lie where ours does"),
    ],
)
def test_a_last_link_whose_frame_cannot_be_told_is_refused(tmp_path, arm, changes, reason):
    path = saved(tmp_path, "a.xml", replaced(MJCF, (TOOL, ""), *changes))
    assert reason in unplaced(apply(path, arm, skip=["tool"]))["lower"]


def test_a_base_may_stand_anywhere(tmp_path, arm, right):
    path = saved(tmp_path, "a.xml", replaced(MJCF, ('"base"', '"base" pos="1 2 3" euler="0 0 1"')))
    assert "mounted elsewhere" in mended(path, arm, right).as_text()


def test_a_fixed_link_is_merged_if_what_it_carries_is_there(tmp_path, arm, right):
    path = saved(tmp_path, "a.xml", replaced(MJCF, (TOOL, '<body name="tip" pos="0.2 0 0.05"/>')))
    assert "lower: includes tool" in mended(path, arm, right).as_text()


def test_a_missing_tip_is_merged_or_left_out_only_on_request(tmp_path, arm, right):
    path = saved(tmp_path, "a.xml", replaced(MJCF, (TOOL, "")))
    assert list(unplaced(apply(path, arm))) == ["tool", "lower"]
    assert apply(path, arm, write=True, skip=["tool"]).passed and 'mass="0.75"' in path.read_text()
    mended(path, arm, right, merge=["to*"])


def test_a_renamed_link_is_not_counted_twice(tmp_path, arm, right):
    path = saved(tmp_path, "a.xml", replaced(MJCF, ('"tool"', '"camera"')))
    assert "it is the file's camera (--map)" in unplaced(apply(path, arm))["tool"]
    mended(path, arm, right, mapping={"tool": "camera"})


def test_prefixes_and_links_known_by_their_joint(tmp_path, arm, right):
    path = saved(tmp_path, "a.xml", replaced(MJCF, ('name="', 'name="r1/'), ("r1/upper", "r1/biceps")))
    with pytest.raises(InputError, match="no link or joint has a name of ours"):
        apply(path, arm)
    assert "r1/biceps: taken for our upper" in mended(path, arm, right, prefixes=("", "r1/")).as_text()


def test_included_files_are_edited_where_the_value_stands(tmp_path, arm, right):
    main = replaced(MJCF, (TOOL, '<include file="parts/tool.xml"/>'))
    tool = saved(tmp_path, "parts/tool.xml", f"<mujocoinclude>{TOOL}</mujocoinclude>")
    robot = saved(tmp_path, "robot.xml", main)
    scene = saved(tmp_path, "scene.xml", '<mujoco><include file="robot.xml"/></mujoco>')
    assert len(apply([scene, robot], arm).files) == 2
    mended(scene, arm, right)
    assert 'mass="0.25"' in tool.read_text() and skeleton(robot.read_text()) == skeleton(main)


def test_two_models_that_need_different_values_in_one_file_are_refused(tmp_path, arm):
    shared = saved(tmp_path, "inertial.xml", f"<mujocoinclude>{STALE}</mujocoinclude>")
    whole = replaced(MJCF, (LOWER, '<include file="inertial.xml"/>'))
    paths = [saved(tmp_path, "a.xml", whole), saved(tmp_path, "b.xml", replaced(whole, (TOOL, '<body name="tip"/>')))]
    with pytest.raises(InputError, match="shares a file"):
        apply(paths, arm, write=True)
    assert STALE in shared.read_text() and paths[0].read_text() == whole


@pytest.mark.parametrize("option", ['settotalmass="3"', 'boundmass="5"', 'inertiafromgeom="true"'])
def test_what_the_compiler_would_override_is_not_written(tmp_path, arm, option):
    text = replaced(MJCF, ("<compiler", f"<compiler {option}"), ("<joint", '<geom size="0.1"/><joint'))
    path = saved(tmp_path, "a.xml", text)
    assert "would not use the values" in unplaced(apply(path, arm, write=True))["lower"]
    assert LOWER in path.read_text()


def test_a_failed_write_changes_no_file(tmp_path, arm, monkeypatch):
    paths, real = [saved(tmp_path, name, MJCF) for name in ("a.xml", "b.xml")], applying.replace_file

    def full_disk(path, content):
        if path.name == "b.xml":
            raise OSError(28, os.strerror(28))
        real(path, content)

    monkeypatch.setattr(applying, "replace_file", full_disk)
    with pytest.raises(InputError, match=r"b\.xml: No space left on device; no file was changed"):
        apply(paths, arm, write=True)
    assert sorted(tmp_path.iterdir()) == paths and [path.read_text() for path in paths] == [MJCF, MJCF]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_root_leaves_a_file_to_its_owner(tmp_path, arm):
    os.chown(path := saved(tmp_path, "a.xml", MJCF), 1234, 5678)
    apply(path, arm, write=True)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678) and 'mass="0.75"' in path.read_text()


def test_a_hard_link_stays_one_file(tmp_path, arm):
    (link := tmp_path / "link.xml").hardlink_to(path := saved(tmp_path, "a.xml", MJCF))
    apply(path, arm, write=True)
    assert link.samefile(path) and 'mass="0.75"' in link.read_text()


def test_a_link_to_a_file_and_its_mode_survive(tmp_path, arm):
    target = saved(tmp_path, "a.xml", MJCF)
    target.chmod(0o640)
    (link := tmp_path / "link.xml").symlink_to(target)
    apply(link, arm, write=True)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o640 and 'mass="0.75"' in target.read_text()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("<mujoco>", {}, "not well-formed"),
        ("<package/>", {}, "neither a URDF"),
        ('<robot xmlns:x="http://ros.org/wiki/xacro"><link name="a"/><x:if/></robot>', {}, "xacro"),
        (MJCF.replace("range=", "rnage="), {}, "rnage"),
        (MJCF, {"skip": ["tol"]}, "did you mean 'tool'"),
        (MJCF, {"variant": "leg"}, "unknown variant 'leg'"),
        (MJCF, {"mapping": {"tool": "drill"}}, "'drill'"),
    ],
    ids=range(7),
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, arm, text, options, message):
    good, bad = saved(tmp_path, "good.xml", MJCF), saved(tmp_path, "bad.xml", text)
    with pytest.raises(InputError, match=message):
        apply([good, bad], arm, write=True, **options)
    assert good.read_text() == MJCF


def test_a_malformed_frame_stops_the_run_but_a_malformed_mass_is_mended(tmp_path, arm, right, urdf):
    with pytest.raises(InputError, match=r"a\.urdf:\d+: elbow"):
        apply(saved(tmp_path, "a.urdf", replaced(urdf, ('"0.3 0 0"', '"0,3 0 0"'))), arm)
    mended(saved(tmp_path, "a.urdf", replaced(urdf, ('<mass value="9"', '<mass value="TODO"'))), arm, right)


def test_an_expression_of_a_template_is_not_overwritten(tmp_path, arm, urdf):
    path = saved(tmp_path, "a.urdf.xacro", urdf.replace('<mass value="9"', '<mass value="${2 * m}"', 1))
    with pytest.raises(InputError, match=r"xacro:\d+: .*2 \* m.*xacro template"):
        apply(path, arm, write=True)
