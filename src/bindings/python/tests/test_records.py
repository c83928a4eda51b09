import io

import pytest
from support import TESTS, own_variant, random_games, rows, run

from moriarty import Game, Record, RecordError, Variant, read_records

GAMES = '[Event "one"]\n1. d2 *\n\n[Event "two"]\n1. d2 d2 *\n\n[Event "three"]\n1. d6 *\n'


@pytest.mark.parametrize(
    "expected",
    [
        "vectors/records/expected.tsv",
        "vectors/posted-records/expected.tsv",
        "fixtures/records-v1/positions.tsv",
    ],
)
def test_records_in_every_form_are_read(expected):
    for name, *_, fen in rows(expected):
        [record] = read_records((TESTS / expected).with_name(name))
        assert record.game().fen() == fen


def test_a_record_is_written_as_convert_writes_it():
    path = TESTS / "vectors/records/annotated.pgn"
    [record] = read_records(str(path))
    assert str(record) == run("convert", str(path), "--to", "pgn").stdout


@pytest.mark.parametrize(
    "variant", [own_variant("club"), Variant("morra", players=3, max_rounds=5)], ids=str
)
def test_a_written_game_stands_alone(variant):
    *_, game = random_games(variant, 1)
    record = Record(game, {"White": 'Søren "S"'})
    record.tags["Event"] = "Test"
    [again] = read_records(io.StringIO(str(record)))
    assert (again.game().moves(), again.game().variant) == (game.moves(), variant)
    assert again.result() == game.outcome().result
    assert again.tags.items() >= {"White": 'Søren "S"', "Event": "Test"}.items()


def test_the_variant_applies_to_games_that_name_none():
    text = "1. a1 {a corner} c3 {another}"
    [record] = read_records(io.BytesIO(text.encode("utf-16")), "three")
    assert record.game().fen() == "three ..B/.../W.. w 2 2 0 2" and record.result() == "*"
    assert record.comments() == [(1, "a corner"), (2, "another")]


def test_a_bad_game_is_named_and_can_be_passed_over(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(GAMES)
    with pytest.raises(RecordError, match=r"games\.pgn: line 5, game 2.*d2 is occupied"):
        list(read_records(path))
    errors = []
    events = [record.tags["Event"] for record in read_records(path, on_error=errors.append)]
    assert events == ["one", "three"] and [type(error) for error in errors] == [RecordError]

    with pytest.raises(FileNotFoundError, match="nowhere"):
        read_records(tmp_path / "nowhere")
    with pytest.raises(OSError, match=tmp_path.name):
        list(read_records(tmp_path))


def test_a_record_that_would_not_read_back_is_not_written():
    game = Game("three")
    game.play("a1 a2 b1 b2 c1")
    for tags, cause in [({"Result": "0-1"}, "the game ends 1-0"), ({"A]\n[B": ""}, "name")]:
        with pytest.raises(RecordError, match=cause):
            str(Record(game, tags))
