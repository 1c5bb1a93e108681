"""cmake --install into a private prefix, and the .deb. scripts/check-install tries pip and conda."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml
from support import ENV, NETFIT, ROOT, netfit

pytestmark = pytest.mark.skipif(
    not (NETFIT.parent / "cmake_install.cmake").exists(), reason="netfit is not in a build folder"
)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a prefix")
    subprocess.run(["cmake", "--install", NETFIT.parent, "--prefix", folder], check=True)
    return folder


def test_the_installed_program_runs_an_installed_study(prefix, tmp_path):
    study = prefix / "share/netfit/fitting/hep-th.yaml"
    launcher = ["mpirun", "--oversubscribe", "-n", "2"]
    subprocess.run([*launcher, prefix / "bin/netfit", "run", study], cwd=tmp_path, env=ENV, check=True)
    found = yaml.safe_load((tmp_path / "results/hep-th/fit.yaml").read_text())
    assert found["sum_of_squares"] == pytest.approx(18.0282, abs=1e-4)
    assert "run.sbatch" in os.listdir(prefix / "share/netfit/slurm")
    assert "results.md" in os.listdir(prefix / "share/doc/netfit/docs")


def use_from_python(prefix, packages):
    script = ROOT / "tests" / "python" / "installed.py"
    subprocess.run([sys.executable, script, prefix], env={**ENV, "PYTHONPATH": str(packages)}, check=True)


def test_the_installed_python_package_works(prefix):
    (packages,) = prefix.glob("lib/python*/*-packages")
    use_from_python(prefix, packages)


@pytest.mark.skipif("CONDA_PREFIX" in os.environ or not shutil.which("dpkg-shlibdeps"), reason="no Debian build")
def test_the_deb_carries_the_python_package(tmp_path):
    subprocess.run(["cpack", "--config", NETFIT.parent / "CPackConfig.cmake", "-B", tmp_path], check=True)
    (deb,) = tmp_path.glob("*.deb")
    subprocess.run(["dpkg-deb", "--extract", deb, tmp_path / "root"], check=True)
    assert "python" not in subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"], text=True)
    assert os.listdir(tmp_path / "root/usr/lib") == ["python3"]
    use_from_python(tmp_path / "root/usr", tmp_path / "root/usr/lib/python3/dist-packages")


def test_the_recipe_has_this_version_and_the_libraries_of_the_environment():
    recipe = yaml.safe_load((ROOT / "packaging/conda/recipe.yaml").read_text())
    assert netfit("--version").stdout.startswith(f"netfit {recipe['package']['version']}+")
    needed = yaml.safe_load((ROOT / "environment.yml").read_text().partition("# To test")[0])["dependencies"]
    assert set(needed) - set(sum(recipe["requirements"].values(), [])) == {"c-compiler", "cxx-compiler"}


def test_the_man_page_holds_every_command(prefix):
    page = (prefix / "share/man/man1/netfit.1").read_text()
    commands = "run resume plan status export report slurm eval grow models measure".split()
    for name in [*commands, "measure text", "measure citations", "measure graph"]:
        assert f"\n.SS netfit {name}\n" in page
    assert r"\-\-time\-limit" in page


def test_version_names_the_build_the_vector_path_and_each_library():
    lines = netfit("--version").stdout.splitlines()
    assert lines[0].startswith("netfit ") and "+" in lines[0]
    facts = dict(line.split(": ") for line in lines[1:])
    assert facts["vector path"] and "MPI" in facts["MPI"]
    assert all(library[-1].isdigit() for library in facts["built with"].split(", "))
