import copy
import warnings

import numpy as np
import pytest
from support import own_variant

from moriarty import Encoding, IllegalMoveError, PositionError, Variant, VariantError
from moriarty.pettingzoo import env, parallel_env

with warnings.catch_warnings():
    # PettingZoo's tests import its own games by a way that it has deprecated.
    warnings.simplefilter("ignore", DeprecationWarning)
    from pettingzoo import test as conformance

# PettingZoo says this of every masked environment but those that it lists by name.
pytestmark = [
    pytest.mark.filterwarnings("ignore:Observation is not a NumPy array"),
    pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be"),
    pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros"),
]


@pytest.mark.parametrize(
    "variant", ["three", "nine", "morabaraba", "elfilja", own_variant("passing"), "morra"], ids=str
)
def test_the_turn_based_interface(variant):
    conformance.api_test(env(variant), num_cycles=1000)
    conformance.seed_test(lambda: env(variant), num_cycles=100)
    conformance.render_test(lambda render_mode: env(variant, render_mode))


@pytest.mark.parametrize("variant", ["morra", Variant("morra", players=4, max_rounds=20)])
def test_the_parallel_interface(variant):
    conformance.parallel_api_test(parallel_env(variant), num_cycles=1000)
    conformance.parallel_seed_test(lambda: parallel_env(variant))


def test_a_mill_takes_two_steps_and_the_winner_is_paid():
    original, encoding = env("nine"), Encoding("nine")
    original.reset(options={"fen": "BB./W../.../W....B/.../.../..W b 0 0"})
    with pytest.raises(IllegalMoveError, match="Black has no men in hand"):
        original.step(0)
    morris, actions, rewards = copy.deepcopy(original), encoding.encode("g4-g7xa4"), {}
    assert not morris.observe("player_0")["action_mask"].any()
    for agent in morris.agent_iter():
        observation, rewards[agent], is_over, _, _ = morris.last()
        assert is_over or (agent == "player_1" and observation["action_mask"][actions[0]])
        morris.step(None if is_over else actions.pop(0))
    assert rewards == {"player_0": -1, "player_1": 1} and original.unwrapped.game.moves() == []


def test_a_round_takes_two_hands_and_the_others_share_the_loss():
    morra = parallel_env(Variant("morra", players=3))
    observations, _ = morra.reset(options={"fen": "a1,a3,c1 3 cw 0"})
    places = [*Variant("morra").points, "owner"]
    seen = [[places[column] for column in np.flatnonzero(row)] for row in observations["player_1"]]
    assert seen == [["a3"], ["c1", "owner"], ["a1"]]
    for hands in [{"player_2": 1, "player_1": 3}, {"player_2": 1, "player_0": 4}]:
        with pytest.raises(IllegalMoveError):
            morra.step(hands)
    _, rewards, terminations, truncations, _ = morra.step({"player_2": 1, "player_0": np.int64(2)})
    assert rewards == {"player_0": -0.5, "player_1": -0.5, "player_2": 1}
    assert all(terminations.values()) and not any(truncations.values()) and morra.agents == []


def test_the_limit_on_rounds_truncates():
    morra = parallel_env(Variant("morra", max_rounds=1))
    morra.reset(seed=1)
    _, rewards, terminations, truncations, _ = morra.step(dict.fromkeys(morra.agents, 0))
    assert all(truncations.values()) and not any(terminations.values())
    assert not any(rewards.values())
    with pytest.raises(PositionError, match="reset"):
        morra.step({})


def test_the_wrong_game_is_refused():
    with pytest.raises(VariantError, match=r"use env\(\)"):
        parallel_env("nine")
    with pytest.raises(VariantError, match="not of this environment's variant"):
        env("nine").reset(options={"fen": "three .../.../... w 3 3"})
    with pytest.raises(PositionError, match="the game is over"):
        env("three").reset(options={"fen": "WWW/BB./... b 0 1"})
