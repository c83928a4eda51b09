import numpy as np
import pytest
from pytest import approx
from support import TESTS, rows

from moriarty import Game, PositionError, Solution, Variant, VariantError, solve_matrix_game


@pytest.mark.parametrize(
    ("board", "vectors"), [("small", "morra-values.tsv"), ("trap", "morra-values-trap.tsv")]
)
def test_values_match_the_vectors(board, vectors):
    variant = Variant("morra", board=TESTS / f"boards/{board}.toml")
    solution = Solution(variant)
    assert solution.is_certified and solution.gap <= 1e-6
    for fen, value in rows(f"vectors/{vectors}"):
        values = solution.values(Game.from_fen(fen, variant))
        assert values == approx([float(value), 1 - float(value)], abs=2e-6)


def test_the_strategies_earn_the_value_of_the_rounds_matrix():
    solution, game = Solution(), Game("morra")
    for _ in range(2):
        before = solution.values(game)
        game.play(solution.best_places(game)[0])
        assert solution.values(game) == approx(before)
    game.play("1+0")
    payoffs, value = np.array(solution.payoffs(game)), solution.values(game)[1]
    assert solve_matrix_game(payoffs).value == approx(value, abs=1e-6)
    assert min(solution.mixed_strategy(game, 1) @ payoffs) == approx(value, abs=1e-6)
    assert max(payoffs @ solution.mixed_strategy(game, 0)) == approx(value, abs=1e-6)


def test_a_solution_is_kept_in_a_folder_and_knows_who_has_a_hand(tmp_path):
    variant = Variant("morra", board=TESTS / "boards/trap.toml", players=3)
    game = Game.from_fen("morra a1,a2,a4 1 cw 0", variant)
    values = Solution(variant, tmp_path).values(game)
    assert sum(values) == approx(1) and len(list(tmp_path.glob("*.solution"))) == 1
    stored = Solution(variant, tmp_path)
    assert stored.values(game) == approx(values)
    with pytest.raises(ValueError, match="seat 2 has no hand"):
        stored.mixed_strategy(game, 2)


def test_questions_with_no_answer_are_refused():
    solution = Solution()
    for game in [Game("nine"), Game.from_fen("morra a1,a2 1 ccw 0")]:
        with pytest.raises(VariantError):
            solution.values(game)
    for fen in ["morra a1,- 2 cw 0", "morra centre,a1 2 cw 5"]:
        game = Game.from_fen(fen)
        with pytest.raises(PositionError):
            solution.payoffs(game)
    with pytest.raises(PositionError, match="has its starting place"):
        solution.best_places(Game.from_fen("morra a1,a2 1 cw 0"))
    with pytest.raises(VariantError, match="too large to solve"):
        Solution(Variant("morra", board=TESTS / "boards/large.toml", players=4))
    with pytest.raises(VariantError, match="Morris has a Tablebase"):
        Solution("six")


@pytest.mark.parametrize("as_matrix", [list, np.array, lambda rows: np.array(rows, np.float32)])
def test_a_matrix_game_is_solved(as_matrix):
    solution = solve_matrix_game(as_matrix([[100, 0], [-50, 100]]))
    assert solution.value == approx(40) and solution.gap < 1e-9
    assert solution.row_strategy == approx([0.6, 0.4])
    assert solution.column_strategy == approx([0.4, 0.6])


@pytest.mark.parametrize("payoffs", [[], [[]], [[1, 2], [3]], [[float("nan")]]])
def test_what_is_no_matrix_is_refused(payoffs):
    with pytest.raises(ValueError, match="row"):
        solve_matrix_game(payoffs)
