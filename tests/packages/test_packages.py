"""Each way to get whatsit teaches, trains and recognises outside the checkout.

The git URLs give the last commit, without any changes since.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from programs import BIN_FOLDER, SOURCE_FOLDER

BUILD_FOLDER = BIN_FOLDER.parent

needs_git = pytest.mark.skipif(not (SOURCE_FOLDER / ".git").exists(), reason="not a git checkout")


@pytest.fixture(autouse=True)
def outside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH")


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def last_commit():
    return run("git", "-C", SOURCE_FOLDER, "rev-parse", "HEAD").strip()


@pytest.fixture
def assert_robot_works(server, lesson, tmp_path):
    def check(*robot):
        output = run(*robot, server.address, lesson.lay_out(tmp_path / "photos"), *lesson.frames)
        assert output.splitlines() == lesson.decisions

    return check


def build_robot(*settings):
    shutil.copytree(SOURCE_FOLDER / "examples/robot_cpp", "robot")
    # A ROS component is a shared library.
    with Path("robot/CMakeLists.txt").open("a") as project:
        project.write(
            "add_library(node SHARED robot.cc)\ntarget_link_libraries(node whatsit::client)"
        )
    run("cmake", "-S", "robot", "-B", "build", "-G", "Ninja", *settings)
    run(
        "cmake", "--build", "build", "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "2")
    )
    return "build/robot"


def test_find_package_after_the_installation_has_moved(assert_robot_works, tmp_path):
    run("cmake", "--install", BUILD_FOLDER, "--prefix", tmp_path / "installed")
    moved = (tmp_path / "installed").rename(tmp_path / "moved")
    assert_robot_works(build_robot(f"-DCMAKE_PREFIX_PATH={moved}"))


@needs_git
def test_fetch_content(assert_robot_works):
    url, tag = SOURCE_FOLDER.as_uri(), last_commit()
    assert_robot_works(build_robot(f"-DWHATSIT_GIT_URL={url}", f"-DWHATSIT_GIT_TAG={tag}"))


def install_with_pip(*requirements):
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    run(sys.executable, "-m", "pip", "--python", "venv", "install", "--no-compile", *requirements)
    return "venv/bin/python", shutil.copy(SOURCE_FOLDER / "examples/robot_python/robot.py", ".")


def test_a_wheel_from_a_source_archive_with_the_oldest_dependencies(assert_robot_works, tmp_path):
    hatchling = [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path]
    subprocess.run(hatchling, cwd=SOURCE_FOLDER / "client/python", check=True)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", *tmp_path.glob("*.tar.gz"))
    (wheel,) = tmp_path.glob("*.whl")
    oldest = ["grpcio==1.62.*", "numpy==1.*", "protobuf==4.25.*"]
    assert_robot_works(*install_with_pip(wheel, *oldest))


@needs_git
def test_pip_install_of_a_git_url(assert_robot_works):
    url = f"git+{SOURCE_FOLDER.as_uri()}@{last_commit()}#subdirectory=client/python"
    assert_robot_works(*install_with_pip(url))


# Whatever is mounted or started in there is gone when its first process ends.
ISOLATED = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]


def in_system(root, *command):
    enter = 'mount -t proc proc "$0/proc" && exec chroot "$0" "$@"'
    environment = ["env", "-i", "PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive"]
    return run(*ISOLATED, *environment, "sh", "-c", enter, root, *command)


@pytest.fixture
def bare_system(tmp_path):
    """This release of Debian with none of the libraries, so that a missing dependency shows."""
    if os.geteuid() != 0 or subprocess.run([*ISOLATED, "true"]).returncode != 0:
        pytest.skip("a chroot needs root, and the right to mount")
    root = tmp_path / "root"
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    run(*ISOLATED, "--mount-proc", "debootstrap", "--variant=minbase", release, root)
    (root / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")
    yield root
    shutil.rmtree(root)


def test_the_debian_package_from_install_to_purge(bare_system, lesson):
    root, trial = bare_system, bare_system / "trial"
    run("cpack", "--config", BUILD_FOLDER / "CPackConfig.cmake", "-B", trial)
    (package,) = trial.glob("*.deb")
    install = ["apt-get", "install", "-y", "--no-install-recommends"]
    in_system(root, "apt-get", "update")
    in_system(root, *install, f"/trial/{package.name}")
    assert not list(root.glob("etc/systemd/system/*/whatsit.service"))

    lesson.lay_out(trial / "photos")
    shutil.copy(lesson.asked[0].path, trial / "asked.png")
    shutil.copy(SOURCE_FOLDER / "tests/packages/teach_and_ask.sh", trial)
    answer = json.loads(in_system(root, "bash", "/trial/teach_and_ask.sh"))
    assert answer["objects"][0]["instance"] == lesson.asked[0].instance
    assert "not found" not in in_system(root, "ldd", "/usr/bin/whatsit-video")

    in_system(root, *install, "systemd")
    assert in_system(root, "sh", "-c", "systemd-analyze verify whatsit.service 2>&1") == ""
    # An exposure of up to 2.0 out of 10.
    judge = ["systemd-analyze", "security", "--offline=true", "--threshold=20"]
    in_system(root, *judge, "/usr/lib/systemd/system/whatsit.service")

    data = {file: file.read_bytes() for file in (root / "var/lib/whatsit").iterdir()}
    assert "kept in /var/lib/whatsit" in in_system(root, "apt-get", "purge", "-y", "whatsit")
    assert not (root / "usr/bin/whatsit").exists()
    assert not (root / "etc/default/whatsit").exists()
    assert data
    assert all(file.read_bytes() == content for file, content in data.items())
