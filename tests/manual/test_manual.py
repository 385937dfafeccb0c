"""The manual's examples run, its links lead somewhere, and its reference leaves nothing out."""

import inspect
import io
import pkgutil
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from search.reference import gnugo

import plywise as package
from plywise import catalog, planning
from plywise.catalog.training import settings_for
from plywise.catalog.twoplayer import TurnBased

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
NEEDS_A_SERVER = re.compile("^plywise studio|--scheduler")
"""The studio's and the cluster's own tests start those."""
SEEDS = re.compile(r"--seeds \d+")
BUDGETS = re.compile(r"--(minutes|episodes|steps|games|simulations) \S+")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.DOTALL)


def shortened(line):
    """The command with a budget of a moment."""
    _, verb, *rest = shlex.split(SEEDS.sub("--seeds 1", BUDGETS.sub("", line)), comments=True)
    if verb in ("train", "resume"):
        rest += [
            *(["--episodes", 5] if "--seeds" in rest else ["--minutes", 0.001]),
            "--workers",
            1,
        ]
    if verb == "play" and rest[0].startswith("gym:"):
        rest += ["--max-moves", 30]
    if verb in ("eval", "balance"):
        rest += ["--games", 2, "--max-moves", 30]
    if verb in ("solve", "play", "eval", "balance") and issubclass(
        catalog.find(rest[0], verb).kind, TurnBased
    ):
        rest += ["--simulations", 10]
    return [verb, *rest]


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("in_a_clone")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
def test_the_commands_succeed(page, plywise, monkeypatch):
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if line.startswith("plywise") and not NEEDS_A_SERVER.search(line):
            if "gtp:gnugo" in line:
                line = line.replace("gtp:gnugo", f"gtp:{gnugo().split()[0]}")
            monkeypatch.setattr(sys, "stdin", io.StringIO("q\n"))
            outcome = plywise(*(words := shortened(line)))
            assert outcome.status == 0, f"{line}\n{outcome.err}"
            assert outcome.out
            assert "--plot" not in words or Path(words[words.index("--plot") + 1]).exists()


@pytest.mark.usefixtures("in_a_clone")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_runs(page):
    names = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        exec(compile(block, page, "exec"), names)


@pytest.mark.parametrize(
    ("page", "game"), [("settings.md", "snake"), ("blockblast.md", "blockblast")]
)
def test_the_settings_files_load(page, game, tmp_path):
    for block in blocks(page, "yaml"):
        (file := tmp_path / "example.yaml").write_text(block)
        assert settings_for(game, file) != settings_for(game)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\(([^:#)]*)#?([^:)]*)\)", PAGES[page].read_text("utf-8")):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_list_of_options_is_what_the_descriptions_give():
    written = runpy.run_path(str(ROOT / "docs" / "options.py"))["page"]()
    assert PAGES["options.md"].read_text("utf-8") == written, "run: python docs/options.py"


def test_the_reference_gives_each_functions_real_parameters():
    headings = re.findall(r"^### `([\w.]+)\((.*)\)`", PAGES["api.md"].read_text("utf-8"), re.M)
    for name, written in headings:
        listed, real = (
            [(key, each.default) for key, each in inspect.signature(function).parameters.items()]
            for function in (eval(f"lambda {written}: 0"), pkgutil.resolve_name(name))
        )
        assert listed == real, name
    covered = {name.rpartition(".")[2] for name, _ in headings}
    assert {*package.__all__, *planning.__all__} - covered == {"CHANCE"}


@pytest.mark.usefixtures("in_a_clone")
def test_the_notebook_runs_in_jupyter_and_shows_what_it_says():
    notebook = nbformat.read("examples/tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd="examples", timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs)
    learned, exact = re.search(r"learned (\S+), exact (\S+)", printed).groups()
    assert float(learned) == pytest.approx(float(exact), abs=0.5)
    for words in ("Yellow plays column 4", "is worth [-1.  1. -1.]", "The network takes 2"):
        assert words in printed
    assert sum("image/png" in output.get("data", ()) for output in outputs) == 5


def leaves(settings):
    for key, value in settings:
        yield from leaves(value) if hasattr(value, "model_dump") else [key]


@pytest.mark.parametrize("game", ["snake", "gym:CartPole-v1", "maze", "blockblast", "go"])
def test_every_setting_is_in_the_reference(game):
    listed = re.findall(r"`(?:\w*\.)?(\w+)`", PAGES["settings.md"].read_text("utf-8"))
    assert set(leaves(settings_for(game))) <= set(listed)
