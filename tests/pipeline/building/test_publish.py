"""Whatever happens to a build, each generated folder is wholly old or wholly new, and the user's files stay."""

import errno
import itertools
import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from openarm_pipeline import InputError, build
from openarm_pipeline.building import publish
from openarm_pipeline.cli.app import app
from support.bench import bench, box_parts, inertial
from support.projects import edit, snapshot

NAMES = ("mjcf/r", "urdf/r")
OLD = {name: {"model": b"old", "meshes/same": b"same", "meshes/gone": b"old"} for name in NAMES}
NEW = {name: {"model": b"new", "meshes/same": b"same", "meshes/added": b"new"} for name in NAMES}
MINE = {"notes.txt": b"mine", "meshes/extra.obj": b"mine"}


def put(out, folders):
    with publish.staging(out, folders) as stage:
        return stage.publish()


def prepared(out):
    put(out, OLD)
    for name, (file, content) in itertools.product(NAMES, MINE.items()):
        (out / name / file).write_bytes(content)
    return out


def states(out):
    """For each folder "old", "new", or what else it holds."""
    held = [{k: v for k, v in snapshot(out / name).items() if k != publish.LIST_NAME} for name in NAMES]
    return [
        "old" if files == OLD[NAMES[0]] | MINE else "new" if files == NEW[NAMES[0]] | MINE else files for files in held
    ]


def test_only_what_a_build_wrote_is_removed(tmp_path):
    folder = prepared(tmp_path) / NAMES[0]
    (folder / "empty").mkdir()
    (folder / "link").symlink_to("nowhere")
    assert "mjcf/r/meshes/gone" in put(tmp_path, NEW)
    assert states(tmp_path) == ["new", "new"]
    assert (folder / "empty").is_dir() and (folder / "link").readlink() == Path("nowhere")
    inode = folder.stat().st_ino
    assert put(tmp_path, NEW) == [] and folder.stat().st_ino == inode


def access(path):
    return stat.S_IMODE(path.stat().st_mode), path.stat().st_uid, path.stat().st_gid


@pytest.mark.parametrize("exchanged_back", [True, False])
def test_folders_and_files_keep_their_mode_and_owner(tmp_path, monkeypatch, exchanged_back):
    folder = prepared(tmp_path) / NAMES[0]
    (folder / "private/inner").mkdir(parents=True)
    (folder / "private/inner/key").write_text("mine")
    modes = {"private/inner": 0o500, "private": 0o700, "meshes": 0o2775, "model": 0o640, "": 0o750}
    for name, mode in modes.items():
        if os.geteuid() == 0:
            os.chown(folder / name, 1234, 5678)
        (folder / name).chmod(mode)
    before = [access(folder / name) for name in modes]
    if not exchanged_back:
        monkeypatch.setattr(publish, "_update", cannot_exchange)
    put(tmp_path, NEW)
    assert [access(folder / name) for name in modes] == before
    assert (folder / "model").read_bytes() == b"new" and (folder / "private/inner/key").read_text() == "mine"
    assert not list(tmp_path.rglob(".openarm-*"))


@pytest.mark.parametrize("inside", ["mjcf/bench", "urdf/bench/mine"])
def test_a_shell_in_the_output_folder_stays_there_and_sees_the_new_files(tmp_path, monkeypatch, inside):
    build(bench(tmp_path, {"inertial": inertial(1)}), tmp_path)
    (tmp_path / inside).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / inside)
    up = os.path.relpath(tmp_path)
    bench(tmp_path, {"inertial": inertial(1.75)})
    result = CliRunner().invoke(app, ["build", up, "--out", up])
    assert result.exit_code == 0, result.output
    assert Path.cwd() == tmp_path / inside and 'mass="1.75"' in Path(up, "mjcf/bench/bench.xml").read_text()


@pytest.mark.parametrize("linked", ["urdf", "urdf/r", "mjcf"])
def test_a_folder_may_be_a_link_to_another_file_system(tmp_path, linked):
    if not Path("/dev/shm").is_dir() or Path("/dev/shm").stat().st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
        Path(other, "models").mkdir()
        (tmp_path / linked).parent.mkdir(exist_ok=True)
        (tmp_path / linked).symlink_to(Path(other, "models"))
        assert put(prepared(tmp_path), NEW) and states(tmp_path) == ["new", "new"]
        assert (tmp_path / linked).is_symlink() and not list(Path(other).rglob(".openarm-*"))


def test_a_users_file_in_the_way_is_not_overwritten(tmp_path):
    (prepared(tmp_path) / "urdf/r/meshes/added").write_bytes(b"hand-written")
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="meshes/added was not written by a build"):
        put(tmp_path, NEW)
    assert snapshot(tmp_path) == before


def test_a_file_saved_during_validation_survives(tmp_path):
    with publish.staging(prepared(tmp_path), NEW) as stage:
        (tmp_path / "mjcf/r/late.txt").write_text("late")
        stage.publish()
    assert (tmp_path / "mjcf/r/late.txt").read_text() == "late"


# Runs `put` again and again, each time in a child that is stopped one line of publish.py later than the last.
STOP_AT_EVERY_LINE = """
import itertools, os, runpy, shutil, signal, sys
from pathlib import Path
test = runpy.run_path(sys.argv[1])
out, how, publish = Path(sys.argv[2]), sys.argv[3], test["publish"]
if how == "kill without exchange":
    publish._exchange = test["cannot_exchange"]

ONLY_READ = {"_listed", "_ours", "_holds", "changes", "_refuse_overwriting", "_entries", "_is_folder", "<genexpr>",
             "<listcomp>", "room", "spare", "aside"}

def trace(frame, event, _):
    if frame.f_code.co_filename != publish.__file__ or frame.f_code.co_name in ONLY_READ:
        return None
    # The first three passes over a line reach both folders; later ones only repeat them.
    key = frame.f_lineno, frame.f_back.f_lineno
    passes[key] = passes.get(key, 0) + 1
    if event == "line" and passes[key] <= 3 and next(steps) == stop:
        os.kill(os.getpid(), signal.SIGKILL) if how.startswith("kill") else signal.raise_signal(signal.SIGINT)
    return trace

for stop in itertools.count():
    shutil.rmtree(out, ignore_errors=True)
    test["prepared"](out)
    if (child := os.fork()) == 0:
        steps, passes = itertools.count(), {}
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            sys.settrace(trace)
            test["put"](out, test["NEW"])
            os._exit(0)
        finally:
            os._exit(1)
    finished = os.waitpid(child, 0)[1] == 0
    print(*(s if isinstance(s, str) else "torn" if s else "aside" for s in test["states"](out)), sep="+")
    test["put"](out, test["NEW"])
    assert test["states"](out) == ["new", "new"] and not list(out.rglob(".openarm-*")), stop
    if finished:
        break
"""


def cannot_exchange(*_):
    raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("kill", {"old+old", "new+old", "new+new"}),
        ("interrupt", {"old+old", "new+new"}),
        ("kill without exchange", {"old+old", "aside+old", "new+old", "new+aside", "aside+new", "new+new"}),
    ],
)
@pytest.mark.slow
def test_stopping_at_any_line_leaves_whole_folders_and_the_next_build_succeeds(tmp_path, checkout, how, expected):
    command = [sys.executable, "-c", STOP_AT_EVERY_LINE, __file__, tmp_path / "out", how]
    environment = os.environ | {"PYTHONPATH": str(checkout / "tests"), "OMP_NUM_THREADS": "1"}
    process = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    assert process.returncode == 0, process.stderr
    assert set(process.stdout.split()) == expected


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_failure_between_the_two_folders_puts_the_first_back(tmp_path, monkeypatch, failure):
    prepared(tmp_path)
    exchange = publish._exchange

    def fails_on_urdf(staged, target):
        if "urdf" in target.parts:
            raise failure
        exchange(staged, target)

    monkeypatch.setattr(publish, "_exchange", fails_on_urdf)
    with pytest.raises((KeyboardInterrupt, InputError)):
        put(tmp_path, NEW)
    assert states(tmp_path) == ["old", "old"]


def start_build(description, out, before=""):
    script = f"{before}\nfrom openarm_pipeline.cli.app import main\nmain()"
    command = [sys.executable, "-B", "-c", script, "build", description, "--out", out]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.slow
def test_a_write_that_the_system_refuses_changes_nothing(tmp_path):
    build(bench(tmp_path, {"inertial": inertial(1)}), tmp_path / "out")
    before = snapshot(tmp_path / "out")
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    process = start_build(bench(tmp_path, {"inertial": inertial(2)}), tmp_path / "out", no_room)
    assert "File too large; no model was changed" in process.communicate()[1] and process.returncode == 2
    assert snapshot(tmp_path / "out") == before


@pytest.mark.slow
def test_builds_into_one_folder_take_turns(tmp_path):
    descriptions = [bench(tmp_path / str(mass), {"inertial": inertial(mass)}) for mass in (2, 3)]
    with publish.staging(tmp_path / "out", OLD) as stage:
        processes = [start_build(description, tmp_path / "out") for description in descriptions]
        for process in processes:
            assert "Building" in process.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            processes[0].wait(2)
        assert (stage.root / "mjcf/r/model").exists() and not (tmp_path / "out/mjcf").exists()
    assert [process.wait() for process in processes] == [0, 0]
    for description in descriptions:
        build(description, description.parent / "alone")
    assert snapshot(tmp_path / "out") in [snapshot(description.parent / "alone") for description in descriptions]


def test_failed_validation_exits_1_and_replaces_nothing(tmp_path):
    description = bench(tmp_path, {"inertial": inertial()})
    build(description, tmp_path / "out")
    before = snapshot(tmp_path / "out")
    (tmp_path / "heavy.xml").write_text(
        '<mujoco><worldbody><body name="arm"><body name="lump"><inertial pos="0.1 0 0" mass="0.001" '
        'diaginertia="1e-6 1e-6 1e-6"/></body></body></worldbody></mujoco>'
    )
    variants = {"bench": {"mounts": {"arm": {"root": "base"}}, "extra_mjcf": ["heavy.xml"]}}
    description = bench(tmp_path, {"inertial": inertial()}, variants=variants)
    result = CliRunner().invoke(app, ["build", str(description), "--out", str(tmp_path / "out")])
    assert result.exit_code == 1 and "lump" in result.stdout and "no file was replaced" in result.stdout
    assert snapshot(tmp_path / "out") == before


@pytest.mark.parametrize("spoiled", ["out/urdf/bench/bench.urdf", "box0.parts.json"])
def test_check_finds_a_stale_model_or_lock_and_writes_nothing(tmp_path, spoiled):
    description = bench(tmp_path, **box_parts(tmp_path, [((0.1, 0.1, 0.1), (0.125, 0, 0))], mass=1))
    build(description, tmp_path / "out")
    arguments = ["build", str(description), "--out", str(tmp_path / "out"), "--check"]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    edit(tmp_path / spoiled, "0.125", "0.126")
    before = snapshot(tmp_path)
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 1 and Path(spoiled).name in result.stdout
    assert snapshot(tmp_path) == before
