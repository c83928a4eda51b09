import numpy as np
import pytest
from support import own_variant, random_games, rows

import moriarty
from moriarty import Encoding, Game, IllegalMoveError, Variant, VariantError

MORRIS = [Variant(name) for name in moriarty.variants() if "-" not in name and name != "morra"]
MORRIS += [own_variant("passing"), own_variant("triangle")]


def test_masks_match_the_rule_set_vectors():
    results = {"p1win": "1-0", "p2win": "0-1", "draw": "1/2-1/2"}
    for name, actions, counts, seats, result in rows("vectors/rule-sets.tsv"):
        game, encoding = Game(Variant(name, draw_repetitions=0)), Encoding(name)
        for action, count, seat in zip(actions.split(), counts.split(), seats, strict=True):
            mask, [number] = encoding.action_mask(game), encoding.encode(action)
            assert (mask.sum(), mask[number], game.turn + 1) == (int(count), 1, int(seat))
            game.play(encoding.decode(number))
        outcome = game.outcome()
        assert (outcome and outcome.result) == results.get(result)


def test_the_numbers_are_those_of_the_manual():
    encoding = Encoding("nine")
    assert Variant("nine").points[:4] == ("a7", "d7", "g7", "b6")
    assert encoding.encode("d7") == [1] and encoding.encode("pass") == [624]
    assert encoding.encode("d7-g7xb6") == [48 + 1 * 24 + 2, 24 + 3]
    for number in range(encoding.num_actions):
        assert encoding.encode(encoding.decode(np.int64(number))) == [number]
    for number in [-1, 625, 626, 2**70]:
        with pytest.raises(IllegalMoveError, match="an action is 0 to 624"):
            encoding.decode(number)
    with pytest.raises(IllegalMoveError, match="no point d4"):
        encoding.encode("d4")


def test_an_observation_is_seen_from_a_seat():
    encoding, game = Encoding("six"), Game.from_fen("six BBB/.W./W.../.../... bx 3 3 0 3")

    def seen(seat):
        columns = encoding.observation(game, seat).T.tolist()
        return {
            plane: column[0] if len(set(column)) == 1 else np.flatnonzero(column).tolist()
            for plane, column in zip(encoding.planes, columns, strict=True)
        }

    same = {"hand": 3, "enemy_hand": 3, "clock": 0}
    black = {"men": [0, 1, 2], "enemy_men": [4, 6], "owed": 1, "enemy_owed": 0}
    white = {"men": [4, 6], "enemy_men": [0, 1, 2], "owed": 0, "enemy_owed": 1}
    assert seen(None) == seen(1) == same | black | {"is_black": 1, "is_to_move": 1}
    assert seen(0) == same | white | {"is_black": 0, "is_to_move": 0}
    game = Game.from_fen("six BBB/.W./W.../.../... b 2 3 300 3")
    assert [seen(0)[plane] for plane in ["hand", "enemy_hand", "clock"]] == [2, 3, 127]


@pytest.mark.parametrize("variant", MORRIS, ids=str)
def test_an_observation_holds_the_whole_state_alone_or_in_bulk(variant):
    encoding, fens, observations, masks = Encoding(variant), [], [], []
    for game in random_games(variant):
        fens.append(game.fen())
        observations.append(encoding.observation(game))
        masks.append(encoding.action_mask(Game.from_fen(game.fen(), variant)))
    assert np.array_equal(encoding.observation_many(fens), observations)
    assert np.array_equal(encoding.action_mask_many(fens), masks)

    # Leaving out a field that follows the usual seven must show in the observation.
    for fen, observation in zip(fens, observations, strict=True):
        for field in fen.split()[7:]:
            try:
                other = Game.from_fen(fen.replace(f" {field}", ""), variant)
            except moriarty.PositionError:
                continue
            assert other.fen() == fen or (encoding.observation(other) != observation).any(), fen


@pytest.mark.parametrize("variant", MORRIS, ids=str)
def test_a_symmetric_game_has_symmetric_arrays(variant):
    encoding = Encoding(variant)
    points, actions = encoding.symmetries()
    count = {"three": 8, "sesotho": 8, "triangle": 2}.get(variant.name, 16)
    assert points.shape == (count, len(variant.points)) and len(set(map(bytes, points))) == count
    assert points[0].tolist() == list(range(len(variant.points)))
    *_, played = random_games(variant, 1)
    numbers = [number for move in played.moves() for number in encoding.encode(move)]
    for point_row, action_row in zip(points, actions, strict=True):
        game, image, inverse = Game(variant), Game(variant), np.argsort(action_row)
        for number in numbers:
            game.play(encoding.decode(number))
            image.play(encoding.decode(inverse[number]))
            assert (encoding.observation(game)[point_row] == encoding.observation(image)).all()
            assert (encoding.action_mask(game)[action_row] == encoding.action_mask(image)).all()


@pytest.mark.parametrize(("intervention", "count"), [("false", 8), ("true", 4)])
def test_a_symmetry_keeps_the_order_of_interventions(tmp_path, intervention, count):
    file = tmp_path / "variants.toml"
    lines = ["a2 b2 c2", "b1 b2 b3", "a1 b1 c1", "a3 b3 c3", "a1 a2 a3", "c1 c2 c3"]
    file.write_text(f"[grid]\nmen = 3\nintervention = {intervention}\nlines = {lines}")
    assert len(Encoding(Variant("grid", file=file)).symmetries()[0]) == count


def test_a_game_of_other_rules_is_refused():
    with pytest.raises(VariantError, match="expected the rules of six, not those of nine"):
        Encoding("six").observation(Game("nine"))
    with pytest.raises(VariantError):
        Encoding("morra")
