"""Trains a small network on the exact values of six men's Morris, and counts its errors.

An error is an action that gives up a win or a draw, which perfect play would have kept.
"""

import random

import numpy as np
from numpy.typing import NDArray

import moriarty

GAMES, STEPS, BATCH, HIDDEN, RATE = 1000, 3000, 128, 128, 0.5
UNKNOWN = -128

rng = np.random.default_rng(1)
encoding = moriarty.Encoding("six")
point_symmetries, action_symmetries = encoding.symmetries()


def random_positions(games: int) -> list[str]:
    choose, fens = random.Random(1).choice, []
    for _ in range(games):
        game = moriarty.Game("six")
        while moves := game.legal_moves():
            fens.append(game.fen())
            game.play(choose(moves))
    return fens


def features(observations: NDArray[np.int8]) -> NDArray[np.float32]:
    """Both sides' men on each point, and both hands."""
    men = observations[:, :, :2].reshape(len(observations), -1)
    return np.hstack([men, observations[:, 0, 2:4] / 6]).astype(np.float32)


# Label each action with its exact result, and keep the positions in which some action is an error.
fens = random_positions(GAMES)
observations = encoding.observation_many(fens)[:, :, :4]
results = moriarty.Tablebase("six").action_wdl_many(fens)
legal = results != UNKNOWN
# A cursed win and a blessed loss are draws.
results[np.abs(results) == 1] = 0
best = results == results.max(axis=1, keepdims=True)
critical = np.flatnonzero((legal & ~best).any(axis=1))

# Keep one position of each symmetry class, so that no test position is trained on in any form.
classes = {min(map(bytes, observations[index][point_symmetries])): index for index in critical}
test, train = np.split(rng.permutation(list(classes.values())), [len(classes) // 5])

inputs = features(observations[:1]).shape[1]
first = rng.normal(0, inputs**-0.5, (inputs, HIDDEN)).astype(np.float32)
bias = np.zeros(HIDDEN, np.float32)
second = np.zeros((HIDDEN, encoding.num_actions), np.float32)


def forward(
    x: NDArray[np.float32], mask: NDArray[np.bool_]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The hidden layer, and a probability for each legal action."""
    hidden = np.maximum(x @ first + bias, 0)
    logits = np.where(mask, hidden @ second, -np.inf)
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return hidden, weights / weights.sum(axis=1, keepdims=True)


for _ in range(STEPS):
    # Each batch is seen through a random symmetry.
    batch, symmetry = rng.choice(train, BATCH), rng.integers(len(point_symmetries))
    points, actions = point_symmetries[symmetry], action_symmetries[symmetry]
    x = features(observations[batch][:, points])
    hidden, policy = forward(x, legal[batch][:, actions])
    # The loss is the cross-entropy with an even choice among the best actions.
    good = best[batch][:, actions].astype(np.float32)
    gradient = (policy - good / good.sum(axis=1, keepdims=True)) / BATCH
    hidden_gradient = gradient @ second.T * (hidden > 0)
    second -= RATE * hidden.T @ gradient
    first -= RATE * x.T @ hidden_gradient
    bias -= RATE * hidden_gradient.sum(axis=0)

chosen = forward(features(observations[test]), legal[test])[1].argmax(axis=1)
random_errors = 1 - np.mean(best[test].sum(axis=1) / legal[test].sum(axis=1))
print(f"trained on {len(train)} positions, and tested on {len(test)} others")
print(f"errors of random play: {random_errors:.1%}")
print(f"errors of the network: {1 - best[test, chosen].mean():.1%}")
