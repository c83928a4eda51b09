"""PettingZoo environments: turn-based for Morris, and parallel for Morra-board.

The agents are `player_0`, `player_1` and so on, by seat. The winner's reward is 1, and the others
share -1. `reset(options={"fen": ...})` starts from a position.
"""

import operator
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from moriarty import Encoding, Game, IllegalMoveError, PositionError, Variant, VariantError

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv, ParallelEnv
    from pettingzoo.utils.conversions import parallel_to_aec
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as _error:
    raise ModuleNotFoundError(
        f"{_error}: install moriarty with its extra, as moriarty[pettingzoo]", name=_error.name
    ) from _error

__all__ = ["env", "parallel_env"]

_Array: TypeAlias = NDArray[np.int8]
_Infos: TypeAlias = dict[str, dict[str, Any]]

_MORRA = "morra"
_HANDS = 4
_RENDER_MODES = ["ansi", "human"]


def env(variant: str | Variant = "nine", render_mode: str | None = None) -> AECEnv[str, Any, Any]:
    """A turn-based environment. For Morra it is `parallel_env`, with the agents asked in turn."""
    if Game(variant).variant.name == _MORRA:
        return parallel_to_aec(_MorraEnv(variant, render_mode))
    return OrderEnforcingWrapper(_MorrisEnv(variant, render_mode))


def parallel_env(
    variant: str | Variant = "morra", render_mode: str | None = None
) -> ParallelEnv[str, _Array, Any]:
    """A parallel environment for Morra-board, in which each step is a round."""
    if (name := Game(variant).variant.name) != _MORRA:
        raise VariantError(f"the players of {name} take turns, so use env()")
    return _MorraEnv(variant, render_mode)


class _GameEnv:
    """What both environments do with their game."""

    game: Game
    render_mode: str | None
    possible_agents: list[str]
    observation_spaces: dict[str, spaces.Space[Any]]
    action_spaces: dict[str, spaces.Space[Any]]

    def __init__(self, variant: str | Variant, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.game = Game(variant)
        self._variant = self.game.variant
        self.metadata: dict[str, Any] = {
            "name": f"moriarty_{self._variant.name}_v0".replace("-", "_"),
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": self._variant.name == _MORRA,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self._variant.players)]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game, end="\n\n")
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _new_game(self, options: Mapping[str, Any] | None) -> Game:
        fen = (options or {}).get("fen")
        game = Game(self._variant) if fen is None else Game.from_fen(fen, self._variant)
        if game.variant != self._variant:
            raise VariantError(f"the position is not of this environment's variant: {game.fen()}")
        if game.is_game_over():
            raise PositionError(f"the game is over: {game.fen()}")
        return game

    def _rewards(self) -> dict[str, float]:
        outcome = self.game.outcome()
        if outcome is None or outcome.winner is None:
            return dict.fromkeys(self.possible_agents, 0.0)
        rewards = dict.fromkeys(self.possible_agents, -1 / (len(self.possible_agents) - 1))
        return rewards | {self.possible_agents[outcome.winner]: 1.0}

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()


class _MorrisEnv(_GameEnv, AECEnv[str, Any, Any]):
    """A step is one action of `Encoding`, so an agent that closes a mill is asked again."""

    def __init__(self, variant: str | Variant, render_mode: str | None) -> None:
        super().__init__(variant, render_mode)
        self._encoding = Encoding(self._variant)
        shape, actions = self._encoding.observation(self.game).shape, self._encoding.num_actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 127, shape, np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game = self._new_game(options)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self.game.turn]
        self.rewards = self._rewards()
        self._cumulative_rewards = self._rewards()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._show()

    def observe(self, agent: str) -> dict[str, _Array]:
        seat = self.possible_agents.index(agent)
        mask = self._encoding.action_mask(self.game)
        if seat != self.game.turn:
            mask.fill(0)
        return {"observation": self._encoding.observation(self.game, seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise IllegalMoveError(f"{self.agent_selection} must act while the game goes on")
        self.game.play(self._encoding.decode(action))
        self.agent_selection = self.possible_agents[self.game.turn]
        # Only the last step has rewards, so there are none to clear before it.
        if self.game.is_game_over():
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = self._rewards()
            self._accumulate_rewards()
        self._show()


class _MorraEnv(_GameEnv, ParallelEnv[str, _Array, Any]):
    """An action is a hand of 0 to 3 balls. `reset` draws the starting places at random."""

    def __init__(self, variant: str | Variant, render_mode: str | None) -> None:
        super().__init__(variant, render_mode)
        self._columns = {place: column for column, place in enumerate(self._variant.points)}
        self._shape = (self._variant.players, len(self._columns) + 1)
        self._rng = np.random.default_rng()
        self.agents = []
        self.action_spaces = {agent: spaces.Discrete(_HANDS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Box(0, 1, self._shape, np.int8) for agent in self.possible_agents
        }

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, _Array], _Infos]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.game = self._new_game(options)
        while self.game.in_hand(self.game.turn):
            places = self.game.legal_moves()
            self.game.play(places[self._rng.integers(len(places))])
        self.agents = list(self.possible_agents)
        self._show()
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: dict[str, int]
    ) -> tuple[dict[str, _Array], dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        agents = self.agents
        if not agents:
            raise PositionError("no game is on: call reset()")
        owner, rival = agents[self.game.turn], agents[(self.game.turn + 1) % len(agents)]
        if missing := [agent for agent in (owner, rival) if actions.get(agent) is None]:
            raise IllegalMoveError(f"{missing[0]} must show a hand in this round")
        self.game.play(f"{operator.index(actions[owner])}+{operator.index(actions[rival])}")
        outcome = self.game.outcome()
        if outcome is not None:
            self.agents = []
        self._show()
        # An observation does not count the rounds, so their limit is a truncation.
        is_won = outcome is not None and outcome.winner is not None
        return (
            self._observations(),
            self._rewards(),
            dict.fromkeys(agents, is_won),
            dict.fromkeys(agents, outcome is not None and not is_won),
            {agent: {} for agent in agents},
        )

    def _observations(self) -> dict[str, _Array]:
        """A row for each seat, with the agent's own first. The last column marks the owner."""
        rows = np.zeros(self._shape, np.int8)
        for seat, row in enumerate(rows):
            row[self._columns[self.game.pieces(seat)[0]]] = 1
        rows[self.game.turn, -1] = 1
        agents = enumerate(self.possible_agents)
        return {agent: np.roll(rows, -seat, axis=0) for seat, agent in agents}
