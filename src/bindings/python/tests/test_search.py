import pickle

import pytest
from support import random_games, run

from moriarty import Game, IllegalMoveError, Limit, PositionError, Searcher, VariantError


def opening():
    game = Game()
    game.play("a1 a7 d1 d7")
    return game


def test_a_search_is_the_engines_own():
    script = "setoption name Variant value russian\nmove a1 a7 d1 d7 b2 b6\ngo depth 4\n"
    *_, info, best = run(stdin="setoption name OwnBook value false\n" + script).stdout.splitlines()
    game = Game("russian")
    game.play("a1 a7 d1 d7 b2 b6")
    result = Searcher(own_book=False).play(game, Limit(depth=4))
    assert best.split()[1] == str(result.move)
    assert info.endswith(" pv " + " ".join(map(str, result.info.pv)))
    assert f" cp {result.info.score} " in info and f" nodes {result.info.nodes} " in info
    assert (result.move, result.ponder) == result.info.pv[:2] and result.info.depth == 4
    assert len(game.moves()) == 6 and pickle.loads(pickle.dumps(result)) == result


def test_a_mate_is_counted_in_moves():
    game = Game.from_fen("nine-nofly BBB/W../.../W....W/.../.W./... w 0 0")
    result = Searcher().play(game, Limit(mate=1))
    assert (str(result.move), result.info.mate) == ("b6-d6", 1) and result.info.score > 10_000


@pytest.mark.parametrize(
    "limit",
    [
        Limit(depth=0),
        Limit(nodes=500),
        Limit(time=0.01),
        Limit(time=float("inf"), depth=1),
        Limit(white_clock=0.2, black_clock=1e300, white_inc=0.01, remaining_moves=20),
        Limit(white_clock=-1),
    ],
)
def test_every_limit_ends_a_search_with_a_legal_move(limit):
    game = Game("morabaraba")
    assert Searcher(threads=2).play(game, limit).move in game.legal_moves()


def test_lines_come_best_first_and_from_the_root_moves():
    searcher, game = Searcher(skill=0), opening()
    lines = searcher.analyse(game, Limit(depth=3), multipv=99)
    assert {line.pv[0] for line in lines} == set(game.legal_moves())
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
    assert {line.depth for line in lines} == {3}

    moves = ["b2", game.parse_move("g1")]
    lines = searcher.analyse(game, Limit(depth=2), multipv=9, root_moves=moves)
    assert {str(line.pv[0]) for line in lines} == {"b2", "g1xa7", "g1xd7"}


def test_a_seed_repeats_the_choices():
    def choices(seed):
        searcher = Searcher(skill=0, seed=seed)
        return [searcher.play(Game(), Limit(depth=1)).move for _ in range(12)]

    assert choices(1) == choices(1) != choices(2)
    assert choices(None) != choices(None)


def test_with_a_tablebase_no_result_is_given_up(six):
    searcher = Searcher(tablebase=six)
    games = [Game.from_fen(game.fen()) for game in random_games("six", 1)]
    for game in games[:-1:3]:
        result = searcher.play(game, Limit(depth=1))
        assert result.info.value == six.move_values(game)[result.move] == six.probe(game)


def test_bad_requests_are_refused():
    searcher, limit = Searcher(), Limit(depth=1)
    with pytest.raises(PositionError, match="the game is over"):
        searcher.play(Game.from_fen("three WWW/BB./... b 0 1"), limit)
    with pytest.raises(VariantError, match="morra has a Solution"):
        searcher.play(Game("morra"), limit)
    with pytest.raises(IllegalMoveError, match="a1 is occupied"):
        searcher.play(opening(), limit, root_moves=["a1"])
    with pytest.raises(TypeError, match="Limit"):
        searcher.play(Game(), 1)
    for bad in [Limit(depth=-1), Limit(nodes=2**64), Limit(time=float("nan"))]:
        with pytest.raises(ValueError, match=r"^(depth|nodes|time) "):
            searcher.play(Game(), bad)
    for name, value in [("hash_mb", 0), ("threads", 257), ("skill", 21), ("seed", -1)]:
        with pytest.raises(ValueError, match=f"{name} must be"):
            Searcher(**{name: value})
    assert searcher.play(Game(), limit).move in Game().legal_moves()
