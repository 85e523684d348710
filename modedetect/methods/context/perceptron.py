"""A small neural network: fitted by scikit-learn, and applied from its plain weights."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modedetect.arrays import Ints, Singles
from modedetect.errors import Refusal

BATCH = 256
ROUND = 40 * BATCH
"""Rows are drawn afresh for each round."""


@dataclass(frozen=True)
class Perceptron:
    weights: Sequence[Singles]
    biases: Sequence[Singles]

    def logits(self, table: Singles) -> Singles:
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            table = (np.maximum(table, 0, out=table) if layer else table) @ weights
            table += biases
        return table

    def rescale(self, centre: Singles, spread: Singles) -> "Perceptron":
        """The same network for inputs that are (x - centre) / spread."""
        weights, biases = self.weights[0] * spread[:, None], self.biases[0] + centre @ self.weights[0]
        return Perceptron([weights, *self.weights[1:]], [biases, *self.biases[1:]])

    def widen(self, columns: Ints, inputs: int) -> "Perceptron":
        """The same network for a table of so many `inputs`, of which its own are these columns."""
        weights = np.zeros((inputs, self.weights[0].shape[1]), np.float32)
        weights[columns] = self.weights[0]
        return Perceptron([weights, *self.weights[1:]], self.biases)

    def arrays(self, name: str) -> dict[str, Singles]:
        parts = {"weights": self.weights, "biases": self.biases}
        return {f"{name}_{part}_{n}": array for part, layers in parts.items() for n, array in enumerate(layers)}

    @classmethod
    def stored(cls, arrays: dict[str, NDArray[Any]], name: str, inputs: int, outputs: int) -> "Perceptron":
        weights: list[Singles] = []
        biases: list[Singles] = []
        while (layer := arrays.get(f"{name}_weights_{len(weights)}")) is not None:
            bias = arrays.get(f"{name}_biases_{len(weights)}", np.zeros(()))
            if bias.ndim != 1 or layer.shape != (inputs, len(bias)) or not np.isfinite(layer + bias).all():
                break
            weights.append(layer.astype(np.float32))
            biases.append(bias.astype(np.float32))
            inputs = len(bias)
        if inputs != outputs:
            raise Refusal("This model is damaged: its weights do not fit together.")
        return cls(weights, biases)

    @classmethod
    def random(cls, sizes: Sequence[int], rng: np.random.Generator) -> "Perceptron":
        shapes = list(pairwise(sizes))
        weights = [rng.normal(0, (2 / sum(shape)) ** 0.5, shape).astype(np.float32) for shape in shapes]
        return cls(weights, [np.zeros(size, np.float32) for size in sizes[1:]])


def train_network(
    start: Perceptron, draw: Callable[[int], tuple[Singles, Ints]], rounds: int, rate: float, penalty: float
) -> Perceptron:
    """Train a network from the weights of `start`. Return the mean of the weights over the later half of the rounds."""
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    # With only two classes scikit-learn would use one output, so there is always a spare class.
    classes = len(start.biases[-1])
    network = MLPClassifier(
        [len(bias) for bias in start.biases[:-1]],
        alpha=penalty,
        batch_size=BATCH,
        learning_rate_init=rate,
        shuffle=False,
        random_state=0,
    )
    kept = []
    with threadpool_limits(1):  # Sums depend on the number of threads, and the model must not.
        _partial_fit(network, *draw(BATCH), classes + 1)
        layers = network.coefs_ + network.intercepts_
        spare = [np.pad(start.weights[-1], [(0, 0), (0, 1)]), np.append(start.biases[-1], -20)]
        for layer, first in zip(layers, [*start.weights[:-1], spare[0], *start.biases[:-1], spare[1]], strict=True):
            layer[:] = first
        for number in range(rounds):
            _partial_fit(network, *draw(ROUND), classes + 1)
            if number >= rounds // 2:
                kept.append([layer.copy() for layer in layers])
    means = [np.mean(versions, axis=0) for versions in zip(*kept, strict=True)]
    weights, biases = means[: len(start.weights)], means[len(start.weights) :]
    return Perceptron([*weights[:-1], weights[-1][:, :classes].copy()], [*biases[:-1], biases[-1][:classes]])


def _partial_fit(network: Any, table: Singles, answers: Ints, classes: int) -> None:
    """Fit one batch, and let Ctrl+C through: scikit-learn would turn it into a warning and carry on."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Training interrupted")
        try:
            network.partial_fit(table, answers, classes=range(classes))
        except UserWarning as warning:
            raise KeyboardInterrupt from warning
