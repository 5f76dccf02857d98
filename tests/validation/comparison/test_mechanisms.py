"""Equalities, tendons, flags and soft limits: one mechanism written in two ways, and two that look alike."""

# ruff: noqa: E501
import pytest

from openarm_validation import compare
from support.small_robot_files import edit, write
from support.tiny_files import four_bar, inertial, joint, mjcf, urdf

PINNED = '<connect site1="tip" site2="hole"/>'
WELDED = '<weld site1="tip" site2="hole"/>'


def said(a, b):
    return [cause.message for cause in compare(a, b, poses=0).causes]


def spatial(*sites, attributes='stiffness="5"'):
    path = "".join(f'<site site="{site}"/>' for site in sites)
    return f'<tendon><spatial name="t" {attributes}>{path}</spatial></tendon>'


def fixed(attributes='range="-1 1"', name="t", **coefficients):
    terms = "".join(f'<joint joint="{each}" coef="{value}"/>' for each, value in coefficients.items())
    return f'<tendon><fixed name="{name}" {attributes}>{terms}</fixed></tendon>'


def motor(gear=1):
    return f'<actuator><motor tendon="t" gear="{gear}"/></actuator>'


def driven(actuator):
    return f"<actuator><{actuator}/></actuator>"


CRANK = 'motor cranksite="tip" slidersite="root"'
BIASED = 'general joint="drive" biastype="affine"'
TIED = '<tendon tendon1="t" tendon2="u"/>'
COUPLED = '<joint joint1="idle" joint2="drive" polycoef="0 {}"/>'
GROUP_OFF = '<option actuatorgroupdisable="1"/>'
# fmt: off
PAIRS = {
    "a connect by bodies": ((PINNED,), ('<connect name="x" body1="rod" body2="lever" anchor=".3 0 0"/>',), None),
    "a connect from its other end": ((PINNED,), ('<connect body1="lever" body2="rod" anchor="0 0 .05"/>',), None),
    "a weld by bodies": ((WELDED,), ('<weld body1="lever" body2="rod" anchor=".1 0 0"/>',), None),
    "a weld without torque": ((WELDED.replace("/>", ' torquescale="0"/>'),), (WELDED,), "has point, point against frame"),
    "another hole": ((PINNED,), (PINNED.replace("hole", "inner"),), "its point on lever is moved by 20 mm"),
    "another body": ((PINNED,), (PINNED.replace("hole", "root"),), "joins rod, lever against rod, crank"),
    "no connect": ((PINNED,), ("",), "only in A, where it joins rod, lever"),
    "an inactive connect": ((PINNED,), (PINNED.replace("/>", ' active="false"/>'),), "is active only in A"),
    "a weld for a connect": ((PINNED,), (WELDED,), "only in"),
    "a weld elsewhere": ((WELDED,), (WELDED.replace("hole", "beside"),), "moved by 12 mm"),
    "a weld at an angle": ((WELDED,), ('<weld body1="lever" body2="rod" relpose="-.3 0 .05 1 0 1 0"/>',), "turned by 90°"),
    "a tendon run backwards": (("", spatial("root", "tip", "inner")), ("", spatial("inner", "tip", "root")), None),
    "a tendon to another site": (("", spatial("root", "inner", attributes='range="0 1"')), ("", spatial("root", "hole", attributes='range="0 1"')), "moved by 20 mm"),
    "a stiffer tendon": (("", spatial("root", "hole")), ("", spatial("root", "hole", attributes='stiffness="6"')), "stiffness 5 against 6"),
    "a driven tendon to another site": (("", spatial("root", "inner", attributes="") + motor()), ("", spatial("root", "hole", attributes="") + motor()), "moved by 20 mm"),
    "a tendon's motor": (("", spatial("root", "hole") + motor()), ("", spatial("root", "hole") + motor(2)), "gear of actuator 1"),
    "a sum in another order": (("", fixed(drive=1, idle=2)), ("", fixed(idle=2, drive=1)), None),
    "another coefficient": (("", fixed(drive=1, idle=2)), ("", fixed(drive=1, idle=-2)), "coefficient of idle 2 against -2"),
    "another joint": (("", fixed(drive=1, idle=2)), ("", fixed(drive=1, knee=2)), "joins drive, idle against drive, knee"),
    "a motor's shares swapped": (("", fixed("", drive=1, idle=2) + motor()), ("", fixed("", drive=2, idle=1) + motor()), "drives 1 × drive + 2 × idle"),
    "tendons tied": ((TIED, fixed("", drive=1) + fixed("", "u", idle=1)), (TIED, fixed("", drive=1) + fixed("", "u", knee=1)), "joins drive, idle against drive, knee"),
    "a limit on one tendon only": (("", fixed(drive=1)), ("", fixed("", drive=1)), "range (-1, 1) only in"),
    "a thruster elsewhere": (("", driven('motor site="hole"')), ("", driven('motor site="inner"')), "its site on lever is moved by 20 mm"),
    "a thruster's direction": (("", driven('motor site="hole" gear="1 0 0"')), ("", driven('motor site="hole" gear="1 0 1"')), "gear 1 against (1, 0, 1)"),
    "a thruster's name": (("", driven('motor site="hole" name="x"')), ("", driven('motor site="hole"')), None),
    "a longer rod": (("", driven(f'{CRANK} cranklength=".4"')), ("", driven(f'{CRANK} cranklength=".5"')), "its rod's length 0.4 against 0.5"),
    "suction on another body": (("", driven('adhesion body="rod" ctrlrange="0 1"')), ("", driven('adhesion body="lever" ctrlrange="0 1"')), "joins rod against lever"),
    "a slower filter": (("", driven('position joint="drive" timeconst=".03"')), ("", driven('position joint="drive" timeconst=".3"')), "dynprm 0.03 against 0.3"),
    "another bias": (("", driven(f'{BIASED} biasprm="1 -1"')), ("", driven(f'{BIASED} biasprm="2 -1"')), "biasprm (1, -1) against (2, -1)"),
    "gravity compensated by the actuators": (("", "", 'actuatorgravcomp="true"'), ("",), "only in"),
    "a limit's margin": (("", "", 'range="-1 1" margin=".001"'), ("", "", 'range="-1 1"'), "0.001 against 0"),
    "a margin within the tolerance": (("", "", 'range="-1 1" margin="-1e-7"'), ("", "", 'range="-1 1"'), None),
    "a stop opposite a far one": (("", "", 'range="0 1e9"'), ("", "", 'range="-3 1e9"'), "limits (0, 1e+09) rad against (-3, 1e+09)"),
    "a stop on one side only": (("", "", 'range="0 inf"'), ("", "", 'range="0 1"'), "limits (0, inf) rad against (0, 1)"),
    "a stiff spring's rest": (("", "", 'stiffness="1e5" springref=".5"'), ("", "", 'stiffness="1e5" springref="1"'), "0.5) against (1e+05, 1)"),
    "a stiff servo's damping": (("", driven('position site="hole" kp="1e5" kv="1"')), ("", driven('position site="hole" kp="1e5" kv="2"')), "biasprm"),
    "the damping of a fixed tendon's motor": (("", fixed("", drive=1) + driven('motor tendon="t" damping="5"')), ("", fixed("", drive=1) + motor()), "damping 5 against 0"),
    "the armature of a spatial tendon's motor": (("", spatial("root", "hole") + driven('motor tendon="t" armature="5"')), ("", spatial("root", "hole") + motor()), "armature of actuator 1"),
    "a motor in a group that is off": (("", GROUP_OFF + driven('motor joint="drive" group="1"')), ("", GROUP_OFF + driven('motor joint="drive"')), "disabled by its group 1 against 0"),
    "a second coupling that jams the first": ((COUPLED.format(2) + COUPLED.format(1),), (COUPLED.format(1),), "coupling"),
    "a coupling said twice": ((COUPLED.format(2) + '<joint joint1="drive" joint2="idle" polycoef="0 .5"/>',), (COUPLED.format(2),), None),
    "an integrator": (("", '<option integrator="implicitfast"/>'), ("",), "implicitfast against Euler"),
    "a flag": (("", '<option><flag limit="disable"/></option>'), ("",), "disabled only in A"),
}
# fmt: on


@pytest.mark.parametrize("name", PAIRS)
def test_a_mechanism_is_compared_by_what_it_joins(name, tmp_path):
    first, second, words = PAIRS[name]
    a, b = four_bar(tmp_path, *first, name="a.xml"), four_bar(tmp_path, *second, name="b.xml")
    found = said(a, b)
    assert all(words in message for message in found) if words else not found, found
    assert bool(found) == bool(said(b, a)) == bool(words)
    assert not said(b, b)


def test_a_tendon_that_gives_no_force_is_only_noted(tmp_path):
    a, b = (four_bar(tmp_path, "", fixed("", drive=share), name=f"{share}.xml") for share in (1, 2))
    result = compare(a, b, poses=0)
    assert result.passed
    assert result.notes == ("tendon t: the coefficient of drive 1 against 2; it gives no force",)


def test_gravity_compensation_follows_a_renamed_body(tmp_path):
    a, b = (
        edit(four_bar(tmp_path, name=f"{name}.xml"), 'name="lever"', f'name="{name}" gravcomp="1"') for name in "ab"
    )
    assert not said(a, b)


def test_a_pin_is_the_same_in_another_frame(tmp_path):
    a, b = (four_bar(tmp_path, PINNED, name=name) for name in ("a.xml", "b.xml"))
    old = '<body name="lever" pos=".3 0 0"><joint name="idle"/>'
    new = '<body name="lever" pos=".3 .1 0"><joint name="idle"/><frame pos="0 -.1 0">'
    assert not said(a, edit(edit(b, old, new), '.012 .05"/>', '.012 .05"/></frame>'))


@pytest.mark.parametrize("flag", ["limit", "damper", "actuation", "warmstart"])
def test_a_flag_that_switches_off_what_the_urdf_states(flag, robot, clean, tmp_path):
    option = f'<option><flag {flag}="disable"/></option></mujoco>'
    result = compare(clean["urdf"], edit(write(robot, tmp_path, "mjcf"), "</mujoco>", option), poses=0)
    assert [cause.subject for cause in result.causes] == [f"flag {flag}"] * (flag != "warmstart")
    assert flag in result.as_text()


def test_soft_limits(tmp_path):
    def arm(name, safety):
        limit = f'<limit lower="-1" upper="1" effort="9" velocity="1"/>{safety}'
        return urdf(
            tmp_path,
            f'<link name="a"/><link name="b">{inertial(1)}</link>' + joint("j", "revolute", "a", "b", limit),
            name,
        )

    soft = '<safety_controller soft_lower_limit="-0.9" soft_upper_limit="{}" k_velocity="3"/>'
    a = arm("a.urdf", soft.format(0.9))
    assert said(a, arm("b.urdf", soft.format("9e-1"))) == []
    assert said(a, arm("b.urdf", soft.format(0.5))) == ["safety controller: soft_upper_limit 0.9 against 0.5"]
    assert said(a, arm("b.urdf", "")) == ["safety controller: only in A"]


@pytest.mark.parametrize("leader", ['joint2="j"', ""])
def test_a_mimic_with_a_multiplier_of_zero_is_a_lock(leader, tmp_path):
    links = "".join(f'<link name="{name}">{inertial(1)}</link>' for name in "bc")
    mimic = '<mimic joint="j" multiplier="0" offset=".5"/>'
    joints = joint("j", "continuous", "world", "b") + joint("k", "continuous", "b", "c", mimic)
    a = urdf(tmp_path, f'<link name="world"/>{links}{joints}')
    body = '<body name="{}"><joint name="{}" axis="1 0 0"/><inertial mass="1" pos="0 0 0" diaginertia=".01 .01 .01"/>'
    bodies = body.format("b", "j") + body.format("c", "k") + "</body></body>"
    lock = f'<equality><joint joint1="k" {leader} polycoef="{{}} 0 0 0 0"/></equality>'
    assert said(a, mjcf(tmp_path, bodies, lock.format(0.5))) == []
    assert said(a, mjcf(tmp_path, bodies, lock.format(0.25))) == ["coupling locked at 0.5 against locked at 0.25"]


def one_link(folder, moments="1 1 1", rest=""):
    """As a URDF with an effort of 5 N·m, and as an MJCF."""
    hinge = joint("j", "continuous", "world", "b", '<limit effort="5" velocity="1"/>')
    body = (
        f'<body name="b"><joint name="j" axis="1 0 0"/><inertial mass="1" pos="0 0 0" diaginertia="{moments}"/></body>'
    )
    links = f'<link name="world"/><link name="b">{inertial(1, (1, 1, 1))}</link>'
    return urdf(folder, links + hinge), mjcf(folder, body, rest)


def test_an_actuator_in_a_group_that_is_off_gives_no_effort(tmp_path):
    off, on = (f'<motor joint="j" forcerange="-5 5" group="{group}"/>' for group in (1, 0))
    assert said(*one_link(tmp_path, rest=f"{GROUP_OFF}<actuator>{off}{on}</actuator>")) == []
    (message,) = said(*one_link(tmp_path, rest=f"{GROUP_OFF}<actuator>{off}</actuator>"))
    assert message.startswith("effort limit 5 N·m against none")


def test_ignoring_the_reason_does_not_pass_a_file_that_mujoco_refuses(tmp_path):
    files = one_link(tmp_path, moments="1 1 5")
    assert [cause.kind for cause in compare(*files, poses=0).causes] == ["tensor"]
    assert [cause.kind for cause in compare(*files, poses=0, ignore=["tensor"]).causes] == ["unsound"]


@pytest.mark.parametrize("value", ["nan", "inf"])
def test_a_site_that_is_nowhere_equals_no_other(value, tmp_path):
    a, b = four_bar(tmp_path, name="a.xml"), edit(four_bar(tmp_path), 'pos="0 0 .03"', f'pos="0 0 {value}"')
    assert {cause.kind for cause in compare(a, b, poses=0).causes} == {"unsound"}
