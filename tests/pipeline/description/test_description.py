import pytest

from openarm_pipeline import InputError
from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import find_description, load_description
from openarm_pipeline.description.blanks import blank_warnings
from support.bench import bench, hinge, inertial
from support.projects import copy_openarm, edit, emit, extend_openarm, write_description

SMALL = """format: 1
name: small
links:
  "007":
    inertial:
      mass: {value: 500 g, uncertainty: 1 %, source: kitchen scale é}
      com: [0, 0, 20 mm]
      tensor: {xx: 1e-3, yy: 1e-3, zz: 1e-3, xy: 0, xz: 0, yz: 0}
"""


def load(folder, content, name="robot.yaml"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_description(folder / name)


SAVED = {
    "plain": SMALL,
    "bom": SMALL.encode("utf-8-sig"),
    "utf-16": SMALL.encode("utf-16"),
    "windows-1252": SMALL.encode("cp1252"),
    "crlf": SMALL.replace("\n", "\r\n"),
    "letter case": SMALL.replace("format", "Format")
    .replace("mass", "MASS")
    .replace("value", "Value")
    .replace(" g,", " G,"),
    "decimal comma": SMALL.replace("20 mm", '"2,0 cm"'),
    "unquoted digits": SMALL.replace('"007"', "007"),
    "tabs": SMALL.replace("com: ", "com:\t").replace("small", "small\t# a name\n\t# more\n\t").replace(", 20", ",\t20"),
    "no-break spaces": SMALL.replace("com: ", "com:\xa0"),
    "document marks": f"# A title\n\n---\n{SMALL}...\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_yaml_reads_the_same_however_it_was_saved(tmp_path, content):
    stated = load(tmp_path, content).links["007"].inertial
    assert (stated.mass, stated.mass.uncertainty, stated.mass.source) == (0.5, 0.005, "kitchen scale é")
    assert (stated.com, stated.tensor.xx) == ((0, 0, 0.02), 0.001)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("com:", "comm:", r"yaml:7: links.007.inertial.comm: unknown key 'comm' \(did you mean 'com'\?\); choose from"),
        ("20 mm", "20 g", "yaml:7: links.007.inertial.com.2: 'g' is not a unit of length; choose from m, cm, mm"),
        ("20 mm", "20,5 mm", "yaml:7: links.007.inertial.com: "),
        ("500 g", '"1,234 g"', "yaml:6: .*ambiguous"),
        ("500 g", "-1 g", "yaml:6: .*below zero"),
        ("500 g", "0 g", "yaml:5: .*above zero"),
        ("500 g", ".inf", "yaml:6: .*not a number"),
        ("500 g", "13¹ g", "yaml:6: .*not a number"),
        ("20 mm", "1e200", "yaml:7: .*beyond the limit"),
        ("name: small", 'name: small\nabout: "\\ud83e"', "yaml:3: .*half of a surrogate pair"),
        ("name: small", 'name: small\nabout: "\\UFFFFFFFF"', "not valid YAML"),
        ("1 %", "1", "needs a unit"),
        ("name: small", "name: small\nname: other", "yaml:3: duplicate key 'name', first on line 2"),
        ("name: small", "name: small\nNAME: other", "yaml:3: duplicate key 'NAME'"),
        ("name: small", "name: ../small", "yaml:2: name: '../small' names a file"),
        ("format: 1", "format: 2", "yaml:1: format '2' is unknown"),
        ("format: 1", "", "has no `format: 1`"),
        ("      com", "\tcom", "yaml:7: not valid YAML.*tabs"),
        (", yz: 0", "", "yaml:8: links.007.inertial.tensor.yz: is missing"),
        ("name: small", "name: small\nextends: robot.yaml", "goes in a circle"),
        ("name: small", "name: small\nextends: gone.yaml", "yaml:3: extends .*gone.yaml, which does not exist"),
        ("name: small", "name: small\ncontrol: speed", "yaml:3: control: .*'position' or 'torque'; got 'speed'"),
        ("small", "[" * 5000, "yaml:2: nested deeper than the limit"),
        ("small", "&a [*a]", "nested deeper than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_the_file_the_line_and_the_choices(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, SMALL.replace(old, new, 1))


def test_an_escaped_surrogate_pair_is_its_character(tmp_path):
    assert load(tmp_path, SMALL + 'about: "\\ud83e\\udd16"').about == "🤖"


@pytest.mark.parametrize("values", ["x: [" + "1," * 600_000 + "]", "x:\n" + "- 1\n" * 600_000], ids=["flow", "block"])
def test_too_many_values_are_refused_before_the_parser_sees_them(tmp_path, values):
    with pytest.raises(InputError, match=r"limit of 500000 values$"):
        load(tmp_path, SMALL + values)


def test_a_blank_figure_is_flagged_and_a_blank_datasheet_mass_refused(tmp_path):
    folder = copy_openarm(tmp_path)
    edit(folder / "robot.yaml", "damping: 1.0", "damping: ")
    edit(folder / "robot.yaml", "friction: 0.1 N m", "friction: null")
    assert [w.subject for w in blank_warnings(load_description(folder))] == ["motors.DM8009P.damping"]
    edit(folder / "robot.yaml", "mass: {value: 300 g", "mass: # {value: 300 g")
    with pytest.raises(InputError, match=r"parts\.motor\.mass: is blank"):
        load_description(folder)
    removed = load_description(extend_openarm(tmp_path, parts={"motor": {"mass": None}}))
    assert [w.subject for w in blank_warnings(removed)] == ["parts.motor"]


def test_aliases_cannot_blow_up(tmp_path):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    with pytest.raises(InputError, match="limit of 500000 values"):
        load(tmp_path, f"{SMALL}a0: &a0 x\n{levels}")


def test_extends_merges_mappings_replaces_figures_and_keeps_paths_with_their_file(tmp_path):
    load(tmp_path / "base", SMALL + "weighings: sheets/w.csv\nabout: old\n")
    child = "format: 1\nextends: ../base\nabout: null\nlinks: {'007': {inertial: {mass: {value: 2}}}}"
    description = load(tmp_path / "child", child)
    stated = description.links["007"].inertial
    assert (stated.mass, stated.mass.source, stated.com[2]) == (2, None, 0.02)
    assert (description.weighings, description.about) == (tmp_path / "base/sheets/w.csv", None)


def test_an_inherited_error_is_shown_in_the_file_that_states_it(tmp_path):
    (tmp_path / "base.yaml").write_text(SMALL.replace("20 mm", "high"))
    with pytest.raises(InputError, match=r"base\.yaml:7"):
        load(tmp_path, "format: 1\nextends: base.yaml")


def test_removing_what_is_not_there_is_a_misspelling(tmp_path):
    with pytest.raises(InputError, match=r"parts\.raill"):
        load_description(extend_openarm(tmp_path, parts={"raill": None}))


def test_the_description_is_found_by_folder_by_working_directory_or_packaged(tmp_path, checkout, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_description() == checkout / "measurements/openarm_v1/robot.yaml"
    assert load_description(write_description(tmp_path / "x", extends="packaged:openarm_v1")).name == "openarm_v1"
    first = bench(tmp_path / "measurements/first")
    assert find_description() == find_description(tmp_path) == find_description(first.parent) == first
    bench(tmp_path / "measurements/second")
    with pytest.raises(InputError, match="several descriptions; name one of measurements/first/robot"):
        find_description()


WHOLE = {"inertial": inertial()}


@pytest.mark.parametrize(
    ("arm", "blocks", "message"),
    [
        ({**WHOLE, "joint": hinge(parent="bass")}, {}, r"unknown link 'bass' \(did you mean 'base'"),
        ({**WHOLE, "joint": hinge(parent="arm")}, {}, "form a loop"),
        ({**WHOLE, "joint": hinge(motor="big")}, {}, "unknown motor 'big'; choose from servo"),
        ({**WHOLE, "joint": hinge(motor=None)}, {}, "give it a `motor`, or `effort` and `speed`"),
        ({**WHOLE, "joint": hinge(range=["-1 mm", "1 mm"])}, {}, "unit of length, but the joint turns"),
        ({**WHOLE, "joint": hinge(range=[1, -1])}, {}, "must be below the upper"),
        ({**WHOLE, "joint": hinge(range=None)}, {}, "needs a `range`"),
        ({**WHOLE, "joint": hinge(home=2)}, {}, "outside the range"),
        ({**WHOLE, "joint": hinge(axis=[0, 0, 0])}, {}, "cannot be zero"),
        ({**WHOLE, "joint": hinge(type="fixed")}, {}, "no meaning on a fixed joint"),
        ({**WHOLE, "joint": hinge(mimic={"joint": "hinge"})}, {}, "a mimic itself"),
        ({**WHOLE, "joint": None}, {}, "base, arm have no `joint`"),
        ({}, {}, "has no mass"),
        ({**WHOLE, "frame_only": True}, {}, "is `frame_only`, but has an `inertial`"),
        (WHOLE, {"parts": {"p": {"link": "arm", **WHOLE}}}, "would hide the parts p"),
        ({}, {"parts": {"p": {"link": "arm", "select": "x"}}}, "no `cad` block"),
        ({}, {"parts": {"p": {"link": {"arm": 0.5, "base": 0.4}, "select": "x"}}}, "add up to 0.9"),
        ({**WHOLE, "visuals": [{"mesh": "a.stl"}]}, {}, "add `unit`"),
        ({**WHOLE, "visuals": [{"mesh": "a.stl", "unit": "mm"}]}, {}, "a.stl does not exist"),
        ({**WHOLE, "collisions": [{"sphere": 1, "box": [1, 1, 1]}]}, {}, "exactly one of"),
        ({**WHOLE, "collisions": [{"hull": {}}]}, {}, "draws no CAD parts"),
        (
            WHOLE,
            {"variants": {"v": {"mounts": {"a": {"root": "base"}, "b": {"root": "base"}}}}},
            "two links are called",
        ),
        (WHOLE, {"variants": {"v": {"mounts": {"a": {"root": "base", "xyz": [1, 0, 0]}}}}}, "`world: world`"),
        (WHOLE, {"variants": {"v": {"mounts": {"a": {"root": "base", "rename": {"x": "y"}}}}}}, "unknown actuator"),
        (WHOLE, {"variants": {"scene": {"mounts": {"a": {"root": "base"}}}}}, "two files would be called scene.xml"),
    ],
)
def test_blocks_that_do_not_fit_together_are_refused(tmp_path, arm, blocks, message):
    with pytest.raises(InputError, match=message):
        emit(bench(tmp_path, arm, **blocks), tmp_path)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"rail_screws": {"without": "hand/M3x5_1", "count": 3}}, r"(?s)no rule takes these parts.*hand/M3x5_1"),
        ({"rail": {"select": "hand/rails"}}, r"'hand/rails' matches no part \(did you mean 'rail'"),
        (
            {"rail": {"select": ["hand/rail", "wrist/J8_A"], "count": 2}},
            "wrist/J8_A already belongs to parts.bracket_arm",
        ),
        ({"rail": {"count": 2}}, "expected 2 parts, but 1 match"),
        ({"rotor": {"material": None}}, "parts.rotor: has no mass"),
    ],
)
def test_every_cad_part_needs_exactly_one_owner(tmp_path, parts, message):
    with pytest.raises(InputError, match=message):
        derive(load_description(extend_openarm(tmp_path, parts=parts)))


def test_the_same_screw_is_picked_by_region(tmp_path):
    region = {"link": "hand", "min": [-1, -1, -1], "max": [1, 1, "-20 mm"]}
    picked = {"motor_rear_screws": {"select": "M3x8_*", "within": region}}
    pieces = derive(load_description(extend_openarm(tmp_path, parts=picked))).parts["motor_rear_screws"].pieces
    assert [piece.name.split("/")[-2] for piece in pieces] == ["wrist"] * 4


def test_a_density_far_from_the_material_warns_and_suggests_the_unit(tmp_path):
    folder = copy_openarm(tmp_path)
    assert [warning.rule for warning in derive(load_description(folder)).warnings] == ["cad-file-absent"]
    edit(folder / "weighings.csv", "94,g", "94,kg")
    warnings = [str(w) for w in derive(load_description(folder)).warnings if w.rule != "cad-file-absent"]
    assert len(warnings) == 2 and "bracket_arm" in warnings[0] and "grams were taken for kilograms" in warnings[0]


@pytest.mark.parametrize("parts", [{}, [], {"without": "lid"}])
def test_a_visuals_parts_must_select_something(tmp_path, parts):
    with pytest.raises(InputError, match=r"links.arm.visuals.0: `parts` needs a pattern"):
        load_description(bench(tmp_path, {"inertial": inertial(), "visuals": [{"parts": parts}]}))


def test_a_windows_path_that_yaml_took_for_an_escape_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"yaml:9: .*is no path; .*write / or use single quotes"):
        load(tmp_path, SMALL + 'weighings: "sheets\\01.csv"\n')


def test_extends_may_start_in_the_home_folder_as_other_paths_do(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    load(tmp_path, SMALL)
    assert load(tmp_path / "other", "format: 1\nextends: ~/robot.yaml\n").name == "small"


def test_a_joint_mimics_only_one_of_its_own_chain(tmp_path):
    body = {"inertial": inertial()}
    links = {"post": body, "flap": body | {"joint": hinge("flap", "post", mimic={"joint": "hinge"})}}
    variants = {"bench": {"mounts": {"one": {"root": "base"}, "two": {"root": "post"}}}}
    with pytest.raises(InputError, match=r"links.flap.joint.mimic: hinge is in another chain"):
        load_description(bench(tmp_path, body, links, world="world", variants=variants))


@pytest.mark.parametrize("key", ["prefix", "control_prefix"])
def test_a_prefix_holds_no_control_character(tmp_path, key):
    variants = {"bench": {"mounts": {"one": {"root": "base", key: "left\b"}}}}
    with pytest.raises(InputError, match=rf"mounts.one.{key}: .* control character"):
        load_description(bench(tmp_path, {"inertial": inertial()}, variants=variants))
