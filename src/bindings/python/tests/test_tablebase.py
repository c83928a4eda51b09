import json
import pickle
import shutil

import numpy as np
import pytest
from support import random_games, rows, run

from moriarty import (
    CorruptTableError,
    Encoding,
    Game,
    MissingTableError,
    PositionError,
    Tablebase,
    Variant,
    VariantError,
)

THREE_EACH = "nine WW./B../.../B....W/.../.../..B w 0 0"
WDL = {"loss": -2, "blessed-loss": -1, "draw": 0, "cursed-win": 1, "win": 2}


def nine_men_values(*men):
    """The vectors in which the stronger side has one of these numbers of men."""
    vectors = rows("vectors/values-nine.tsv")
    found = {fen: word for fen, word in vectors if max(map(fen.count, "WB")) in men}
    assert len(found) > 40
    return found


def check_values(tablebase, vectors):
    fens, words = list(vectors), list(vectors.values())
    values = [tablebase.probe(Game.from_fen(fen)) for fen in fens]
    assert list(map(str, values)) == words
    results = tablebase.wdl_many(fens)
    assert results.dtype == np.int8
    assert results.tolist() == [WDL[word.split()[0]] for word in words]
    assert results.tolist() == [value.wdl for value in values]
    distances = tablebase.dtz_many(fens).tolist()
    for word, distance in zip(words, distances, strict=True):
        # The vectors give no distance for a cursed win or a blessed loss.
        assert "-" in word or distance == int([*word.split(), 0][1])
    assert distances == [value.dtz for value in values]


def test_six_men_need_no_files(six):
    check_values(six, dict(rows("vectors/values-six.tsv")))


def test_nine_men_are_read_from_a_folder(endgames):
    tablebase = Tablebase("nine", endgames)
    check_values(tablebase, nine_men_values(3, 4))

    large = list(nine_men_values(5, 6))
    assert set(tablebase.wdl_many(large)) == {-128} and set(tablebase.dtz_many(large)) == {-1}
    for call in [tablebase.probe, tablebase.move_values]:
        with pytest.raises(MissingTableError, match="is missing"):
            call(Game.from_fen(large[0]))


def test_a_slide_that_blocks_wins_whatever_has_been_read_before(endgames):
    tablebase, fen = Tablebase("nine", endgames), "B.B/.W./.../W....W/.../.../BWB w 0 0"
    assert tablebase.dtz_many([fen]).tolist() == [1]
    # These read every page of the table, after which a probe skips the tiles that have no loss.
    rng = np.random.default_rng(1)
    boards = ["".join(rng.permutation(list("WWWWBBBB".ljust(24, ".")))) for _ in range(2000)]
    ranks = [[0, 3], [3, 6], [6, 9], [9, 15], [15, 18], [18, 21], [21, 24]]
    tablebase.wdl_many("/".join(board[a:b] for a, b in ranks) + " w 0 0" for board in boards)
    assert tablebase.dtz_many([fen]).tolist() == [1]


def test_the_usual_folder_is_the_commands(endgames, monkeypatch):
    assert Tablebase().wdl_many([THREE_EACH]).tolist() == [-128]
    monkeypatch.setenv("MORIARTY_TABLES", str(endgames))
    assert Tablebase().wdl_many([THREE_EACH]).tolist() == [2]


def test_a_tablebase_is_pickled_as_its_folder(endgames, monkeypatch):
    monkeypatch.chdir(endgames)
    pickled = pickle.dumps(Tablebase("nine", "."))
    monkeypatch.chdir("..")
    value = pickle.loads(pickled).probe(Game.from_fen(THREE_EACH))
    assert str(value) == "win 1" and pickle.loads(pickle.dumps(value)) == value


def test_the_clock_and_the_ply_limit_count(endgames):
    tablebase, fen = Tablebase("nine", endgames), ".../.../..B/.W.W../..B/.B./..W w 0 0 {}".format
    assert tablebase.wdl_many([fen(97), fen(98)]).tolist() == [2, 1]
    assert tablebase.action_wdl_many([fen(97), fen(98)]).max(axis=1).tolist() == [2, 1]
    assert str(tablebase.probe(Game.from_fen(fen(98)))) == "cursed-win"
    unlimited = Variant("nine", draw_plies=0)
    assert str(tablebase.probe(Game.from_fen(fen(98), unlimited))) == "win 3"
    assert Tablebase(unlimited, endgames).wdl_many([fen(98)]).tolist() == [2]


def test_every_moves_value_is_the_engines(endgames):
    fens = list(nine_men_values(3, 4))[:40]
    script = "".join(f"position fen {fen}\nquery values\n" for fen in fens)
    replies = run(stdin=f"setoption name TablePath value {endgames}\n{script}").stdout.splitlines()
    tablebase = Tablebase("nine", endgames)
    for fen, reply in zip(fens, replies, strict=True):
        values = tablebase.move_values(Game.from_fen(fen))
        words = {str(move): str(value) for move, value in values.items()}
        assert words == json.loads(reply.removeprefix("response "))


def test_an_action_is_worth_the_best_move_that_starts_with_it(six):
    encoding = Encoding("six")
    fens = [game.fen() for game in random_games("six", 10)]
    for fen, row in zip(fens, six.action_wdl_many(fens), strict=True):
        game, expected = Game.from_fen(fen), np.full(encoding.num_actions, -128)
        values = six.move_values(game)
        for move, value in values.items():
            action = encoding.encode(move)[0]
            expected[action] = max(expected[action], value.wdl)
        assert row.tolist() == expected.tolist(), fen
        assert game.is_game_over() or max(values.values()) == six.probe(game)


def test_a_batch_is_any_iterable_of_texts(six):
    fens = ["six .../.../.WW./..B/.W. b 3 4", ".../.../BWW./.BW/... w 3 3"]
    for batch in [fens, tuple(fens), iter(fens), np.array(fens), np.array(fens, object)]:
        assert six.wdl_many(batch).tolist() == [-2, 2]
    assert six.wdl_many([]).shape == (0,) and six.action_wdl_many([]).shape == (0, 289)


@pytest.mark.parametrize("length", [3, 3000])
def test_the_first_bad_position_of_a_batch_is_named(six, length):
    good = [Game("six").fen()] * length
    for bad, error in [("six ...", PositionError), (THREE_EACH, VariantError), (5, TypeError)]:
        with pytest.raises(error, match=rf"^fens\[{length}\]: "):
            six.wdl_many([*good, bad, *good, bad])
    with pytest.raises(TypeError, match="not one str"):
        six.wdl_many(good[0])


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-1],
        lambda data: b"?" + data[1:],
        lambda data: data[:2000] + bytes(len(data) - 2000),
    ],
    ids=["cut", "header", "blocks"],
)
def test_a_corrupt_table_is_named(endgames, tmp_path, damage):
    folder = shutil.copytree(endgames, tmp_path / "tables")
    table = folder / "nine.3v3.mtb"
    table.write_bytes(damage(table.read_bytes()))
    fens = list(nine_men_values(3))
    for call in [
        lambda tablebase: [tablebase.probe(Game.from_fen(fen)) for fen in fens],
        lambda tablebase: [tablebase.move_values(Game.from_fen(fen)) for fen in fens],
        lambda tablebase: tablebase.wdl_many(fens * 30),
        lambda tablebase: tablebase.action_wdl_many(fens),
    ]:
        with pytest.raises(CorruptTableError, match=r"nine\.3v3\.mtb"):
            call(Tablebase("nine", folder))


def test_rules_of_the_general_path_have_tables_too(tmp_path):
    solved = run("solve", "morabaraba", "--max-men", "3", "--tables", str(tmp_path))
    assert solved.returncode == 0, solved.stderr
    tablebase = Tablebase("morabaraba", tmp_path)
    # This variant draws an endgame of three men after ten plies.
    fens = [f"{fen.split()[1]} w 0 0 {clock}" for fen in nine_men_values(3) for clock in [0, 8]]
    results = tablebase.wdl_many(fens).tolist()
    assert results == [tablebase.probe(Game.from_fen(fen, "morabaraba")).wdl for fen in fens]
    assert results == tablebase.action_wdl_many(fens).max(axis=1).tolist()
    assert {1, 2} <= set(results)


def test_the_wrong_game_or_folder_is_refused(six, tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Tablebase("nine", tmp_path / "nowhere")
    with pytest.raises(VariantError, match="morra has a Solution"):
        Tablebase("morra")
    for game in [Game("nine"), Game("morra")]:
        with pytest.raises(VariantError):
            six.probe(game)
