from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plywise.catalog.training import settings_for
from plywise.errors import InputError
from plywise.formats.plain_yaml import format_yaml, parse_yaml


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("settings") / "réglages.yaml"

    def read(text, encoding="utf-8", **overrides):
        file.write_bytes(text.encode(encoding))
        return settings_for("snake", file, overrides)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_numbers_in_scientific_notation(read, encoding):
    settings = read("learning_rate: 5e-4  # γ stays\r\nreplay_size: 5e4\r\n", encoding)
    assert (settings.learning_rate, settings.replay_size) == (0.0005, 50_000)


def test_a_file_changes_its_preset_and_options_change_the_file(read):
    settings = read("preset: classic\nsize: 6\nseed: 4\nrewards: {die: -1}", size=8, seed=None)
    assert (settings.size, settings.seed, settings.network.dropout) == (8, 4, 0.1)
    assert (settings.rewards.die, settings.rewards.eat_food) == (-1, 10)


def test_written_settings_are_complete(read):
    classic = settings_for("snake", "classic", {})
    assert read(classic.as_yaml()) == classic
    assert read("# nothing\n") == settings_for("snake", None, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gamma: 1.5", "gamma: should be less than or equal to 1, not 1.5"),
        ("gamma: .nan", "gamma: should be a finite number"),
        ("gamma: 0,9", "gamma: should be a valid number"),
        ("network: {hidden_layers: [1,024]}", "1,024 could be one number or two"),
        ("network: {hidden_layers: [16,384]}", "16,384 could be one number or two"),
        ("rewards: {die: -1,000}", "-1,000 could be one number or two"),
        ("epsilon_decay: 300.000", "line 1: epsilon_decay: 300.000 could be 300 or 300000"),
        ("replay_size: 50,000", "replay_size: .*no thousands separator"),
        ("replay_size: 1:30:00", "replay_size: should be a valid integer"),
        ("%YAML 1.1\n---\nsize: 010", "YAML 1.2"),
        ("network.dropout: 0\nnetwork: {dropout: 0.1}", "network.dropout is set twice"),
        ("network.dropot: 0", "did you mean network.dropout"),
        ("gama: 0.9", r"gama: no such setting \(did you mean gamma\?\)"),
        ("rewards: {eat_fod: 1}", "did you mean rewards.eat_food"),
        ("dropout: 0.1", "did you mean network.dropout"),
        ("network: 3", "network: should be a section"),
        ("network: {hidden_layers: [8, 0]}", "network.hidden_layers.1: "),
        ("replay_size: 5", "replay_size: should be at least batch_size"),
        ("preset: quick", "preset: must be default or classic or grid"),
        ("gamma: 0.9\ngamma: 0.8", "line 2: gamma is set twice"),
        ("rewards:\n\tdie: 1", "line 2: not valid YAML"),
        ("gamma:0.9", "a space after the colon"),
        ("a: &a [1]\nb: [*a, *a]", r"line 2: write the value out in place of \*a"),
        ("a: " + "[" * 5000, "nested deeper than the limit"),
        ("#" * 70_000, "larger than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_an_error_names_the_file_the_place_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=rf"réglages\.yaml: .*{message}"):
        read(text)


def test_a_missing_file_lists_the_presets():
    with pytest.raises(
        InputError, match="clasic: no such file, and the presets are default, classic, grid"
    ):
        settings_for("snake", "clasic", {})


WORDS = "gamma rewards network preset 1 5e-4 null true 2024-13-45 !!set !!int !!bool << ? &a *a é"


@given(st.lists(st.sampled_from([*WORDS.split(), ": ", " ", "\n", "- ", *"[]{},'\0"])))
def test_any_text_is_read_or_gets_a_clear_error(read, words):
    with suppress(InputError):
        assert 0 <= read("".join(words)).gamma <= 1


def test_plain_numbers_and_switches_are_read_as_meant(read):
    settings = read(
        "size: 010\ngamma: 1.000\nstarving_is_death: no\nnetwork: {hidden_layers: [128,128,64]}"
    )
    assert (settings.size, settings.gamma, settings.starving_is_death) == (10, 1, False)
    assert settings.network.hidden_layers == (128, 128, 64)


def test_dotted_keys_change_one_setting_of_a_section(read):
    overrides = {"network.hidden_layers": [32], "rewards.die": None}
    settings = read("preset: classic\nrewards.die: -2\nrewards: {step: 0}", **overrides)
    assert (settings.network.hidden_layers, settings.network.dropout) == ((32,), 0.1)
    assert (settings.rewards.die, settings.rewards.step, settings.rewards.eat_food) == (-2, 0, 10)


@pytest.mark.parametrize("text", ["no", "Off", "None", "1.000", "50,000", "{a: [yes]}", "[2,048]"])
def test_a_value_of_unknown_type_is_never_guessed(text):
    with pytest.raises(InputError):
        parse_yaml(text)


@given(
    st.floats(allow_nan=False)
    | st.integers()
    | st.text("0125.,-e:_ x#é", max_size=7)
    | st.sampled_from(["no", "None", "null", "true", "-1,000", "+5.000", True, None])
)
def test_written_values_read_back_the_same(value):
    values = {"b": value, "a": [value, {"no": value}], "c": [1, 2], "d": {}}
    assert repr(parse_yaml(format_yaml(values))) == repr(values)
