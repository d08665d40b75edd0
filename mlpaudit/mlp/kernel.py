"""Algorithm 1 and Eq. 6-13, compiled: an update after every row, in float32.

Units are laid out in blocks of `WIDTH`, one block to a vector. A layer's bias is the weight from
an extra unit that is always 1. network.py builds these arrays and is the only caller.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from mlpaudit.mlp.simd import (
    WIDTH,
    clip,
    load,
    multiply_add,
    power_of_two,
    spread,
    store,
    total,
    with_lane,
)

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Lanes = Any
Function = TypeVar("Function", bound=Callable[..., Any])

SIGMOID_ERROR = 2e-7
"""The most by which `sigmoid` differs from the true value."""

_TINY = 1e-20
"""Added to every step. No weight notices, and a momentum that decays never becomes a denormal
number, on which some processors are a hundred times slower."""

_LARGEST_EXPONENT = 40.0
_ROUNDER = 1.5 * 2**23  # a float32 this large has no bits left for a fraction
_C1, _C2, _C3, _C4, _C5, _C6 = (math.log(2) ** k / math.factorial(k) for k in range(1, 7))


class State(NamedTuple):
    """A network and its working space. The last axis of each float array is `WIDTH` long."""

    hidden_weights: Floats  # [hidden block, input]; no blocks without a hidden layer
    hidden_steps: Floats  # the last change of each, for Eq. 13
    output_weights: Floats  # [hidden block, class]
    output_steps: Floats
    is_unit: Floats  # [hidden block]: 1 for a real unit, 0 for the bias and the padding
    is_bias: Floats  # [hidden block]
    class_numbers: Floats  # [output block]: 0, 1, 2, ...
    is_class: Floats  # [output block]
    hidden: Floats  # [hidden block]: the outputs of the hidden units
    outputs: Floats  # [output block]
    deltas: Floats  # [output block]: Eq. 9, times the learning rate


class Lessons(NamedTuple):
    """The training rows, which are taken in a new random order in each epoch."""

    rows: Floats
    labels: Indices
    order: Indices  # after an epoch, the order that it took
    errors: NDArray[np.float64]  # each row's squared error just before its latest update
    key: int  # decides the orders


def _inlined(function: Function) -> Function:
    return cast(Function, numba.njit(forceinline=True, error_model="numpy")(function))


def _compiled(function: Function) -> Function:
    """Cached beside the package, or else in the user's cache, or else not at all."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**options)(function))


@_inlined
def sigmoid(y: Lanes, steepness: float) -> Lanes:
    """Eq. 7. The exponential is 2^whole × 2^rest, the second by its Taylor series."""
    exponent = clip(y * (-steepness / math.log(2)), -_LARGEST_EXPONENT, _LARGEST_EXPONENT)
    whole = (exponent + _ROUNDER) - _ROUNDER
    rest = exponent - whole
    square = rest * rest
    high = multiply_add(square, _C6, multiply_add(rest, _C5, _C4))
    middle = multiply_add(square, high, multiply_add(rest, _C3, _C2))
    series = multiply_add(square, middle, multiply_add(rest, _C1, 1.0))
    return 1.0 / multiply_add(series, power_of_two(whole), 1.0)


@_inlined
def _forward(net: State, rows: Floats, row: int, steepness: float) -> None:
    """Eq. 6, for both layers."""
    blocks, classes, _ = net.output_weights.shape
    layered, inputs, _ = net.hidden_weights.shape
    for block in range(layered):
        weighted = spread(0.0)
        for i in range(inputs):
            weighted = multiply_add(load(net.hidden_weights, (block, i)), rows[row, i], weighted)
        units = sigmoid(weighted, steepness)
        store(
            net.hidden,
            block,
            multiply_add(units, load(net.is_unit, block), load(net.is_bias, block)),
        )
    if not layered:
        for i in range(inputs):
            net.hidden.flat[i] = rows[row, i]
    for group in range(len(net.outputs)):
        sums = spread(0.0)
        for lane in range(min(WIDTH, classes - group * WIDTH)):
            weighted = spread(0.0)
            for block in range(blocks):
                weights = load(net.output_weights, (block, group * WIDTH + lane))
                weighted = multiply_add(weights, load(net.hidden, block), weighted)
            sums = with_lane(sums, lane, total(weighted))
        store(net.outputs, group, sigmoid(sums, steepness))


@_inlined
def _output_deltas(net: State, label: int, gain: float) -> float:
    """Eq. 9. Returns the row's squared error."""
    squares = spread(0.0)
    for block in range(len(net.outputs)):
        distance = load(net.class_numbers, block) - label
        target = clip(1.0 - distance * distance, 0.0, 1.0)
        output = load(net.outputs, block)
        error = (target - output) * load(net.is_class, block)
        store(net.deltas, block, (output * gain) * (1.0 - output) * error)
        squares = multiply_add(error, error, squares)
    return float(total(squares))


@_inlined
def _update(
    weights: Floats, steps: Floats, at: tuple[int, int], a: Lanes, b: Any, momentum: float
) -> None:
    """Eq. 11-13, where `a * b` is the learning rate times the delta times the input."""
    step = multiply_add(load(steps, at), momentum, multiply_add(a, b, _TINY))
    store(steps, at, step)
    store(weights, at, load(weights, at) + step)


@_inlined
def _backward(net: State, rows: Floats, row: int, steepness: float, momentum: float) -> None:
    """Eq. 10 from the weights as they were, and the update of both layers, in one pass."""
    blocks, classes, _ = net.output_weights.shape
    layered, inputs, _ = net.hidden_weights.shape
    for block in range(blocks):
        units = load(net.hidden, block)
        blame = spread(_TINY)
        for k in range(classes):
            delta = net.deltas.flat[k]
            blame = multiply_add(load(net.output_weights, (block, k)), delta, blame)
            _update(net.output_weights, net.output_steps, (block, k), units, delta, momentum)
        if layered:
            deltas = (units * steepness) * (1.0 - units) * blame
            for i in range(inputs):
                _update(
                    net.hidden_weights, net.hidden_steps, (block, i), deltas, rows[row, i], momentum
                )


@_inlined
def _next_row(order: Indices, key: int, update: int) -> int:
    """One step of a Fisher-Yates shuffle, drawn by SplitMix64 from the update's number alone."""
    bits = np.uint64(key) + np.uint64(update) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    place = update % len(order)
    other = place + ((np.int64(bits >> np.uint64(33)) * (len(order) - place)) >> 31)
    order[place], order[other] = order[other], order[place]
    return int(order[place])


@_compiled
def learn(
    net: State,
    lessons: Lessons,
    start: int,
    stop: int,
    learning_rate: float,
    momentum: float,
    steepness: float,
) -> None:
    """Make updates number `start` to `stop`. Where they are cut into calls changes nothing."""
    rows, labels, order, errors, key = lessons
    for update in range(start, stop):
        row = _next_row(order, key, update)
        _forward(net, rows, row, steepness)
        errors[row] = _output_deltas(net, labels[row], learning_rate * steepness)
        _backward(net, rows, row, steepness, momentum)


@_compiled
def predict(net: State, rows: Floats, steepness: float, outputs: Floats) -> None:
    """Fill `outputs[row, class]`."""
    for row in range(len(rows)):
        _forward(net, rows, row, steepness)
        for k in range(outputs.shape[1]):
            outputs[row, k] = net.outputs.flat[k]
