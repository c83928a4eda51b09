import copy
import pickle
import random

import pytest
from support import CLUB_FILE, TESTS, own_variant, random_games, rows

import moriarty
from moriarty import Game, IllegalMoveError, Outcome, PositionError, Variant, VariantError

TRAP = Variant("morra", board=TESTS / "boards/trap.toml", players=3, direction="ccw", max_rounds=9)


def perft(game, depth):
    if depth == 1:
        return len(game.legal_moves())
    total = 0
    for move in game.legal_moves():
        game.play(move)
        total += perft(game, depth - 1)
        game.undo()
    return total


def test_moves_match_the_perft_vectors():
    for fen, counts in rows("vectors/perft.tsv"):
        game = Game.from_fen(fen, Variant(draw_plies=0, draw_repetitions=0))
        expected = [count for count in map(int, counts.split()[:3]) if count < 20_000]
        assert [perft(game, depth + 1) for depth in range(len(expected))] == expected, fen
        assert game.fen() == fen


def test_rounds_match_the_morra_vectors():
    small = Variant("morra", board=TESTS / "boards/small.toml")
    for fen, move, after in rows("vectors/morra-rounds.tsv"):
        game = Game.from_fen(fen, small)
        game.play(move)
        assert [game.pieces(seat)[0] for seat in range(game.variant.players)] == after.split(",")


@pytest.mark.parametrize("name", moriarty.variants())
def test_every_variant_plays_to_its_end_and_back(name):
    *_, game = random_games(name, 1)
    assert game.variant.name == name and game.is_game_over() and game.legal_moves() == []
    moves, end = game.moves(), game.fen()
    assert [game.undo() for _ in moves] == moves[::-1]
    assert game.fen() == Game(name).fen()
    with pytest.raises(IndexError):
        game.undo()
    game.play(" ".join(map(str, moves)))
    assert game.fen() == end


def test_outcomes_name_the_winner_and_the_rule():
    game = Game("three")
    game.play("a1 a2 b1 b2 c3")
    assert game.outcome() is None and game.turn == moriarty.BLACK
    game.play("c2")
    assert game.outcome() == Outcome(moriarty.BLACK, "first-mill", "0-1")

    fen = "nine W.B/W.B/.../W....B/W../B../... w 0 0"
    for limit, reason in [
        ({"draw_repetitions": 2}, "repetition"),
        ({"draw_plies": 4}, "draw-plies"),
    ]:
        game = Game.from_fen(fen, Variant(**limit))
        game.play("a7-d7 g4-g1 d7-a7 g1-g4")
        assert game.outcome() == Outcome(None, reason, "1/2-1/2")
    assert Game.from_fen("morra a1,centre,a2 3 cw 9").outcome() == Outcome(1, "centre", "0-1-0")


def test_a_move_has_its_parts_and_equals_its_notation_on_any_board():
    game = Game.from_fen("nine WW./B../.../B....W/.../.../..B w 0 0")
    move = game.parse_move("G4g7XA4")
    assert (str(move), repr(move)) == ("g4-g7xa4", "<Move g4-g7xa4>")
    assert (move.from_point, move.to_point, move.removals) == ("g4", "g7", ("a4",))
    assert move in set(game.legal_moves()) and game.moves() == [] and move.hands is None

    corners = {Game(name).parse_move("a1") for name in ["three", "six", "nine", "morra"]}
    assert len(corners) == 1
    for name in ["three", "six", "three"]:
        assert sorted(map(str, Game(name).legal_moves())) == sorted(Variant(name).points)
    game = Game("six")
    game.play(Game("three").parse_move("c2"))
    assert game.pieces(0) == ["c2"] and (game.in_hand(0), game.in_hand(1)) == (5, 6)

    game = Game.from_fen("morra a1,a6 1 cw 0")
    assert game.parse_move("2+1").hands == (2, 1) and game.moves() == []


@pytest.mark.parametrize(
    ("variant", "move"),
    [("nine", move) for move in ["", " ", "d4", "a1-a4", "xa1", "a1 a1", "2+1", "\udc80", "\0"]]
    + [("nine", "a1" + "xa4" * 99), ("morra", "b1"), ("morra", "2+1"), ("morra", "a1 a2 4+0")],
    ids=lambda text: ascii(text[:9]),
)
def test_an_illegal_move_changes_nothing(variant, move):
    game = Game(variant)
    for call in [game.play, game.parse_move]:
        with pytest.raises(IllegalMoveError, match="illegal move"):
            call(move)
    assert game.moves() == [] and game.fen() == Game(variant).fen()


def test_bad_settings_are_refused_with_their_cause(tmp_path):
    with pytest.raises(VariantError, match="unknown variant 'ten'"):
        Game("ten")
    with pytest.raises(PositionError, match="has 7 ranks, not 2"):
        Game.from_fen("nine .../... w 9 9")
    with pytest.raises(VariantError, match=r"misspelt\.toml: line \d"):
        Variant(file=TESTS / "variants/misspelt.toml")
    with pytest.raises(VariantError, match=r"club\.toml: line \d"):
        Variant("morra", board=CLUB_FILE)
    with pytest.raises(FileNotFoundError, match=r"none\.toml"):
        Variant(file=tmp_path / "none.toml")
    with pytest.raises(VariantError, match="need the variant morra"):
        Variant("nine", players=3)
    with pytest.raises(ValueError, match="players must be 2 to 4, not -1"):
        Variant("morra", players=-1)
    with pytest.raises(ValueError, match="seat must be 0 to 1, not 2"):
        Game().pieces(2)
    with pytest.raises(TypeError):
        Game().play(5)


def test_damaged_positions_are_read_or_refused():
    rng = random.Random(1)
    fens = [game.fen() for name in ["elfilja", "morra"] for game in random_games(name, 1)]
    refused = 0
    for _ in range(3000):
        text = list(rng.choice(fens))
        text[rng.randrange(len(text))] = rng.choice(["", "é", "\udc80", "9" * 30, *"WB./ x=,-0"])
        try:
            game = Game.from_fen("".join(text))
        except PositionError:
            refused += 1
        else:
            assert Game.from_fen(game.fen()).legal_moves() == game.legal_moves()
    assert 1000 < refused < 3000


def repickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize(
    "variant", [Variant("dasanqi", draw_plies=7), own_variant("triangle"), TRAP], ids=str
)
@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, repickled])
def test_games_are_copied_and_pickled_whole(variant, clone):
    assert clone(variant) == variant != Variant()
    for game in random_games(variant, 1):
        twin = clone(game)
        assert (twin.fen(), twin.variant, twin.moves()) == (game.fen(), variant, game.moves())
        assert clone(game.outcome()) == twin.outcome() == game.outcome()
        if moves := game.legal_moves():
            assert clone(moves[0]) == moves[0]
            twin.play(moves[0])
            assert twin.moves() != game.moves()
