import io
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from mdp.reference import distances_to_goal, linear_programme
from PIL import Image
from textbook import value_iteration as textbook

import plywise.envs  # noqa: F401
from plywise.catalog.maze.solving import Sweeps, solve_maze
from plywise.errors import InputError
from plywise.formats.maze import maze_text, parse_maze, read_maze
from plywise.games.maze import generate_maze
from plywise.planning.mdp import Method

EXAMPLE = Path(__file__).parents[2] / "examples" / "maze.txt"
SMALL = "S.#.\n.#..\n...G"


def cluttered(seed):
    """Scattered walls, which shut some cells in, and two goals."""
    cells = np.random.default_rng(seed).choice(list("#.."), (14, 19))
    cells[0, 0], cells[5, 7], cells[-1, -1] = "SGG"
    return parse_maze("\n".join(map("".join, cells)))


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("seed", range(4))
def test_values_are_minus_the_distances_of_breadth_first_search(method, seed):
    for maze in (cluttered(seed), generate_maze(16 + seed, seed, loops=seed / 10)):
        distances = distances_to_goal(maze)[~maze.walls]
        solved = solve_maze(maze, method=method)
        assert solved.values.tolist() == (-distances).tolist()
        assert len(solved.path) == np.nan_to_num(distances[0] + 1, posinf=0)
        discounted = solve_maze(maze, 0.9, method=method).values
        assert discounted == pytest.approx(-10 * (1 - 0.9**distances), abs=1e-6)


@pytest.mark.parametrize("gamma", [0.95, 1.0])
@pytest.mark.parametrize("slip", [0.2, 0.7, 1.0])
def test_slippery_mazes_agree_with_a_linear_programme(gamma, slip):
    maze = generate_maze(11, loops=0.4, slip=slip)
    transitions, rewards = maze.model()
    goal_first = transitions.toarray().reshape(len(rewards), 4, -1)[::-1, :, ::-1], rewards[::-1]
    expected = linear_programme(*goal_first, gamma)[::-1]
    for method in Method:
        solved = solve_maze(maze, gamma, method=method)
        assert np.abs(solved.values - expected).max() <= solved.error_bound + 1e-9
        assert (solved.path[0], solved.path[-1]) == ((0, 0), (10, 10))
        assert all(np.abs(np.subtract(a, b)).sum() == 1 for a, b in pairwise(solved.path))


def test_a_slip_goes_to_each_side_and_a_wall_holds_it():
    transitions, _ = parse_maze(".#.\n.S.\n..G", slip=0.2).model()
    centre_going_right = transitions[[3 * 4 + 1]].toarray()[0]
    assert centre_going_right == pytest.approx([0, 0, 0, 0.1, 0.8, 0, 0.1, 0])


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("gamma", [0.0, 0.5, 0.9])
def test_the_path_is_shortest_even_where_the_discount_hides_the_goal(method, gamma):
    maze = generate_maze(61, loops=0.02)
    assert len(solve_maze(maze, gamma, method=method).path) == distances_to_goal(maze)[0, 0] + 1


def test_sixteen_moves_stop_at_sweep_seventeen():
    maze = read_maze(EXAMPLE.read_bytes())
    distances = distances_to_goal(maze)[~maze.walls]
    sweeps = Sweeps(maze)
    assert (distances.max(), sweeps.classic()) == (16, [0, 1, 3, 17])
    for sweep, table in enumerate(sweeps.tables):
        assert table.tolist() == (-np.minimum(distances, sweep)).tolist()
    assert solve_maze(maze, method="value_iteration").iterations == 17


def test_every_sweep_of_a_slippery_maze_is_the_textbooks():
    _, *model = textbook.maze_model(textbook.MAZE, slip=0.2)
    maze = parse_maze("\n".join(textbook.MAZE), 0.2)
    for ours, theirs in zip(Sweeps(maze, 0.9).tables, textbook.sweeps(*model, 0.9), strict=False):
        assert ours == pytest.approx(theirs)
    assert solve_maze(maze).values == pytest.approx(textbook.value_iteration(*model, 1)[0])


def test_a_cells_update_adds_up_to_its_value_in_the_next_table():
    maze = replace(read_maze(EXAMPLE.read_bytes()), slip=0.2)
    sweeps = Sweeps(maze, 0.9)
    for sweep, cell in [(1, (0, 0)), (3, (5, 6)), (9, (4, 5))]:
        update = sweeps.update(sweep, cell)
        for action in update.actions:
            expected = sum(outcome.chance * outcome.value for outcome in action.outcomes)
            assert action.value == pytest.approx(-1 + 0.9 * expected)
        assert update.best.value == pytest.approx(sweeps.scene(sweep).value_grid()[cell])
    with pytest.raises(InputError, match="from 1 to"):
        sweeps.update(0, (0, 0))


def test_a_seed_gives_one_connected_maze_and_loops_only_if_asked():
    assert maze_text(generate_maze(seed=3)) == maze_text(generate_maze(seed=3))
    assert maze_text(generate_maze(seed=3)) != maze_text(generate_maze(seed=4))
    for size in (3, 4, 20, 21):
        maze = generate_maze(size, loops=0)
        free = ~maze.walls
        assert np.isfinite(distances_to_goal(maze)[free]).all()
        passages = (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum()
        assert passages == free.sum() - 1


@pytest.mark.parametrize(
    "data",
    [
        SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.encode("utf-16"),
        f"My maze, no. 2\n\n{SMALL}\n\n".encode(),
        SMALL.replace(".", " ").encode(),
        SMALL.replace("#", "█").lower().encode(),
        b"    S.#.  \n    .#..\n    ...G ",
        b"\t\tS.#.\n\t\t.#..\n\t\t...G",
        b"S . # .\n. # . .\n. . . G",
        b"S;;#;\n;#;;\n;;;G",
        b"S\t\t#\t\n\t#\t\t\n\t\t\tG",
    ],
)
def test_mazes_as_people_save_them(data):
    assert maze_text(read_maze(data)) == SMALL


def test_spaces_at_the_edges_are_free_cells():
    assert maze_text(parse_maze("   \n S#\n   \n #G")) == "...\n.S#\n...\n.#G"
    assert maze_text(parse_maze("S  \n## \nG  ")) == "S..\n##.\nG.."
    assert maze_text(parse_maze("  #S # \n  # G#")) == "#S.#\n#.G#"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S...\n...\n...G", "line 2: 3 cells, where the other rows have 4"),
        ("S....\n....\n...G", "line 1: 5 cells"),
        ("S..\n.#.", "lines 1 to 2: no goal"),
        ("S.x\n..G", "line 1, cell 3: 'x'"),
        ("S.xx\n...G", "line 1, cell 3: 'x'"),
        ("S..\n.SG", "line 2, cell 2: a second start"),
        ("", "no maze here"),
        ("." * 2001 + "G", "limit"),
        ("G\n" * 5000, "limit"),
    ],
    ids=range(9),
)
def test_a_bad_maze_is_an_error_that_names_the_place(plywise, tmp_path, text, message):
    (file := tmp_path / "maze.txt").write_text(text)
    outcome = plywise("solve", "maze", file, EXAMPLE, "--json")
    assert outcome.status == 2
    assert f"{file}: " in outcome.err
    assert message in outcome.rows[0]["error"]
    assert outcome.rows[1]["iterations"] == 17


@given(st.text("#. SG\n\t,é\r", max_size=14))
def test_any_text_is_a_maze_or_a_clear_error(text):
    try:
        maze = parse_maze(text)
    except InputError:
        return
    assert maze.goals.sum() == text.count("G")
    assert maze.walls.sum() == text.count("#")


def test_solve_gives_null_at_walls_and_where_no_goal_is_reached(plywise, tmp_path):
    (file := tmp_path / "shut in.txt").write_text("S.G#.")
    (row,) = plywise("solve", "maze", file, "--json").rows
    assert row["values"] == [[-2, -1, 0, None, None]]
    assert row["path"] == [[0, 0], [0, 1], [0, 2]]
    (row,) = plywise("solve", "maze", file, "--gamma", 0.5, "--json").rows
    assert row["values"] == [[-1.5, -1, 0, None, -2]]
    file.write_text("..G#S")
    assert plywise("solve", "maze", file, "--json", "--explain").rows[0]["path"] == []
    assert "No goal can be reached from the start" in plywise("solve", "maze", file).out


def test_explain_shows_the_classic_tables_and_one_cells_action_values(plywise):
    text = plywise("solve", "maze", EXAMPLE, "--explain", "--cell", "6,8").out
    for expected in ("sweep 0\n", "sweep 1\n", "sweep 3\n", "sweep 17,", "13 moves: down 4"):
        assert expected in text
    assert "up -1 + 1 * (0) = -1 best" in " ".join(text.split())
    assert "is a wall" in plywise("solve", "maze", EXAMPLE, "--cell", "1,4").err


def test_solve_evaluates_a_fixed_agent(plywise):
    corridor = EXAMPLE.with_name("corridor.txt")
    (row,) = plywise("solve", "maze", corridor, "--agent", "right", "--cell", "1,2", "--json").rows
    assert row["values"] == [[-3, -2, -1, 0]]
    assert [action["value"] for action in row["update"]["actions"]] == [-3, -2, -3, -4]


def test_pictures_show_the_path_and_every_sweep(plywise, tmp_path):
    for name in ("values.png", "sweeps.gif"):
        assert plywise("solve", "maze", EXAMPLE, "--plot", tmp_path / name).status == 0
    with Image.open(tmp_path / "sweeps.gif") as gif, Image.open(tmp_path / "values.png") as png:
        assert gif.n_frames == 18
        assert (np.asarray(png) == (0xE0, 0x45, 0x2C)).all(axis=2).sum() > 13 * 56 * 4


def test_a_person_and_an_agent_play(plywise, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("up\nfly\nssss ddddd\ns d d w\n"))
    outcome = plywise("play", "maze", EXAMPLE, "--agent", "human")
    assert "move 14, at the goal" in outcome.out
    assert "type w, d, s or a" in outcome.err
    assert "move 13, at" in plywise("play", "maze", EXAMPLE, "--record", tmp_path / "a.gif").out
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 14


def test_games_take_as_long_as_the_values_say(plywise):
    (solved,) = plywise("solve", "maze", EXAMPLE, "--slip", 0.3, "--json").rows
    words = "eval", "maze", EXAMPLE, "--slip", 0.3, "--games", 400, "--max-moves", 99, "--json"
    best, left = plywise(*words, "--agent", "best", "--agent", "left").rows
    assert best["steps"] == pytest.approx(-solved["values"][0][0], abs=0.6)
    assert (best["win_rate"], left["win_rate"], left["steps"]) == (1, 0, 99)
    assert plywise(*words).rows[0]["steps_ci"] == best["steps_ci"]


def test_the_environment_follows_the_solvers_policy_to_the_goal():
    check_env(gymnasium.make("plywise/Maze-v0", slip=0.2).unwrapped)
    env = gymnasium.make("plywise/Maze-v0", text=SMALL)
    policy = solve_maze(parse_maze(SMALL)).policy
    state, steps = env.reset(seed=0)[0], []
    for _ in range(5):
        state, *step, _ = env.step(policy[state])
        steps.append(step)
    assert steps == [[-1, False, False]] * 4 + [[-1, True, False]]


def test_the_vector_environment_slips_as_the_model_does_and_restarts():
    text, games = "...\n.S.\n..G", 20_000
    envs = gymnasium.make_vec("plywise/Maze-v0", games, text=text, slip=0.3, max_moves=1)
    envs.reset(seed=0)
    states, _, _, truncated, _ = envs.step(np.ones(games, int))
    expected = parse_maze(text, 0.3).model()[0][[4 * 4 + 1]].toarray()[0]
    assert np.bincount(states, minlength=9) / games == pytest.approx(expected, abs=0.01)
    assert truncated.all()
    states, rewards, *_ = envs.step(np.ones(games, int))
    assert (set(states), set(rewards)) == ({4}, {0})


BEND = "#####\n#S..#\n###.#\n#G..#\n#####"


def drawn(marks, between=""):
    return "\n".join(map(between.join, BEND.translate(str.maketrans("#.SG", marks)).split("\n")))


@pytest.mark.parametrize("sample", ["maze_AB.txt", "spaced_maze.txt"])
def test_the_samples_take_six_moves(plywise, sample):
    outcome = plywise("solve", "maze", Path(__file__).with_name("samples") / sample)
    assert "6 moves: right 2, down 2, left 2" in outcome.out


@pytest.mark.parametrize("between", ["", " ", "  ", ",", "\t"])
@pytest.mark.parametrize("marks", ["#.SE", "# SE", "# AB", "#.sf", "10SG", "#0SG", "1.AB"])
def test_other_marks_and_spacings(marks, between):
    assert maze_text(parse_maze("Maze 10\n" + drawn(marks, between))) == BEND


def test_digits_whose_path_shows_the_wall_and_walls_of_double_width():
    assert maze_text(parse_maze("S01E\n0010\n1000")) == "S.#G\n..#.\n#..."
    assert maze_text(parse_maze("########\n##S . ##\n####G ##")) == "####\n#S.#\n##G#"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S0\n1G", "whether 0 or 1 is the wall"),
        ("S11\n001\n00G", "whether 0 or 1 is the wall"),
        ("S01\n111\n10G", "whether 0 or 1 is the wall"),
        (drawn("01SE"), "whether 0 or 1 is the wall"),
        ("010\n000", "no goal"),
        ("S0#\n01G", "'0' is not one of"),
        ("S.E\n..G", "'E' is not one of"),
        ("SE#\nEE#", "'E' is not one of"),
        ("S   #\n#   G", "spaces could be free cells"),
        ("# # # # #\n# S     #\n# # #  ##\n# G     #\n# # # # #", "spaces could be free cells"),
        ("########\n##S   ##\n####G ##", "spaces could be free cells"),
    ],
)
def test_a_drawing_that_can_be_read_two_ways_is_an_error(text, message):
    with pytest.raises(InputError, match=message):
        parse_maze(text)


def test_a_shut_in_cell_falls_from_zero_in_the_sweeps():
    sweeps = Sweeps(parse_maze("S.G#."))
    assert [table[-1] for table in sweeps.tables] == [0, -1, -2, -3]
