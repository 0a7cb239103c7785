"""The inner loops that make and sum kernel values.

Four vectors are worked on side by side, which hides the latency of each.
"""

import numpy as np

from svm_consistency.solvers.products.compensated import ZERO, add_at, plus, value_of
from svm_consistency.solvers.products.vectors import (
    BYTES,
    Lanes,
    as_exponent,
    compile_loop,
    filled,
    if_above,
    inline,
    lane_sum,
    load,
    load_within,
    prefetch,
    square_root,
    store,
    store_within,
    width,
)

Four = tuple[Lanes, Lanes, Lanes, Lanes]
Rows = tuple[int, int, int, int]

#: The formulas of `kernel_pass`, in lifted points x and z and constants (s, t, u):
DIFFERENCES = 0  # 2^(s·‖x − z‖²)
PRODUCTS = 1  # 2^(⟨x, z⟩ + x′ + z′), where x′ and z′ are the last entries
QUOTIENTS = 2  # s/∏(1 + (x₁z₂ − x₂z₁)²), over pairs of entries
MIXTURES = 3  # s·∏(t·min + u·max) of x₁z₂ and x₂z₁, over pairs of entries
MATERN = 4  # (1 + t·r + u·r²)·exp(−r), where r² = s·‖x − z‖²
MULTIQUADRIC = 5  # (1 + s·‖x − z‖²)^−(t + u/2), for a whole t and u = 0 or 1
POWER = 6  # (⟨x, z⟩ + s)^t, for a whole t

LOG2_E = 1.4426950408889634
GROUP = 32  # rows of a tile, added four at a time, between compensated additions
PANELS = 8  # vectors of kernel values between compensated additions
STAGE = 512  # coordinates of an inner product that are taken at a time, to fit the cache

_ROUNDER = 1.5 * 2.0**52 + 1023  # adding it leaves a biased exponent in the low bits
_SINGLE_ROUNDER = 1.5 * 2.0**23 + 127
# 2^r on |r| ≤ 1/2, highest power first, by Chebyshev interpolation.
_DOUBLE = (
    4.4549605981865186e-10,
    7.072585949269223e-09,
    1.0178062445845774e-07,
    1.321544258792169e-06,
    1.525273382983612e-05,
    0.0001540353044173605,
    0.0013333558146416936,
    0.009618129107606888,
    0.0555041086648216,
    0.24022650695910097,
    0.6931471805599453,
    1.0,
)
_SINGLE = (0.0013390863, 0.0096760319, 0.055503571, 0.24022107, 0.69314719, 1.0000001)


@inline
def _polynomial(terms: tuple[float, ...], w: Lanes, x: Lanes, y: Lanes, z: Lanes) -> Four:
    first, second = terms[0], terms[1]
    a, b, c, d = w * first + second, x * first + second, y * first + second, z * first + second
    for power in range(2, len(terms)):
        term = terms[power]
        a, b, c, d = a * w + term, b * x + term, c * y + term, d * z + term
    return a, b, c, d


@inline
def _split(x: Lanes, is_single: bool) -> tuple[Lanes, Lanes]:
    """r and 2^k with x = k + r. Where 2^x would underflow or x is NaN, the second is 0."""
    least, rounder = (-127.0, _SINGLE_ROUNDER) if is_single else (-1023.0, _ROUNDER)
    x = if_above(x, least, x, least)
    shifted = x + rounder
    return x - (shifted - rounder), as_exponent(shifted)


@inline
def _powers_of_two(exponents: Four, is_single: bool) -> Four:
    (w, p), (x, q) = _split(exponents[0], is_single), _split(exponents[1], is_single)
    (y, r), (z, s) = _split(exponents[2], is_single), _split(exponents[3], is_single)
    a, b, c, d = _polynomial(_SINGLE, w, x, y, z) if is_single else _polynomial(_DOUBLE, w, x, y, z)
    return a * p, b * q, c * r, d * s


@inline
def _four_from(first: int, count: int) -> Rows:
    """Four consecutive rows; the last one stands in for those that are missing."""
    return first, min(first + 1, count - 1), min(first + 2, count - 1), min(first + 3, count - 1)


@inline
def _four_of(rows: np.ndarray, first: int) -> Rows:
    i, j, m, n = _four_from(min(first, len(rows) - 1), len(rows))
    return rows[i], rows[j], rows[m], rows[n]


@inline
def _four_weights(weights: np.ndarray, j: int) -> tuple[float, float, float, float]:
    """weights[j : j + 4], padded with zeros."""
    count = len(weights)
    p, q = weights[j] if j < count else 0.0, weights[j + 1] if j + 1 < count else 0.0
    return p, q, weights[j + 2] if j + 2 < count else 0.0, weights[j + 3] if j + 3 < count else 0.0


@compile_loop
def accumulate(
    tile: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    total: np.ndarray,
    carry: np.ndarray,
) -> None:
    """Add weights @ tile[rows][:, columns] to the compensated sum total + carry."""
    part, lanes = np.zeros(len(total)), width(tile)
    is_run = np.zeros(-(-len(part) // lanes), np.bool_)  # for each vector of the columns
    for vector in range(len(part) // lanes):
        is_run[vector] = True
        for i in range(vector * lanes + 1, (vector + 1) * lanes):
            is_run[vector] &= columns[i] == columns[i - 1] + 1
    for first in range(0, len(rows), 4):
        (w, x, y, z), later = _four_of(rows, first), _four_of(rows, first + 4)
        p, q, r, s = _four_weights(weights, first)
        for vector in range(len(is_run)):
            start = vector * lanes
            at = columns[np.uintp(start)]
            for k in range(4):
                prefetch(tile, (later[k], at))
            if is_run[vector]:
                a, b = load(tile, (w, at)), load(tile, (x, at))
                c, d = load(tile, (y, at)), load(tile, (z, at))
                store(part, (start,), load(part, (start,)) + (a * p + b * q + c * r + d * s))
                continue
            for i in range(np.uintp(start), np.uintp(min(start + lanes, len(part)))):
                e = np.uintp(columns[i])
                part[i] += tile[w, e] * p + tile[x, e] * q + tile[y, e] * r + tile[z, e] * s
        if (first + 4) % GROUP == 0 or first + 4 >= len(rows):
            for i in range(len(part)):
                add_at(part[i], total, carry, i)
                part[i] = 0.0


@compile_loop
def pick_sums(
    tile: np.ndarray, ends: np.ndarray, columns: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    """out[:, p] = tile[:, columns] @ weights, compensated, over the terms from ends[p] on."""
    for first in range(0, len(tile), 4):
        i, j, m, n = _four_from(first, len(tile))
        for p in range(len(ends) - 1):
            a = b = c = d = ZERO
            for group in range(ends[p], ends[p + 1], 12):
                q = r = s = t = 0.0
                for term in range(np.uintp(group), np.uintp(min(group + 12, ends[p + 1]))):
                    k, w = np.uintp(columns[term]), weights[term]
                    q, r = q + w * tile[i, k], r + w * tile[j, k]
                    s, t = s + w * tile[m, k], t + w * tile[n, k]
                a, b, c, d = plus(a, q), plus(b, r), plus(c, s), plus(d, t)
            out[i, p], out[j, p], out[m, p], out[n, p] = (
                value_of(a),
                value_of(b),
                value_of(c),
                value_of(d),
            )


@compile_loop
def lift(X: np.ndarray, origin: np.ndarray, scale: float, far: float, out: np.ndarray) -> None:
    """Write z = scale·(x − origin) and then −‖z‖²/2 to each row, for the form PRODUCTS.

    A point with ‖z‖² above `far` could overflow, and gets kernel values of 0.
    """
    for i in range(len(X)):
        squares = filled(X, 0.0)
        for k in range(0, X.shape[1], width(X)):
            z = (load_within(X, (i, k)) - load_within(origin, (k,))) * scale
            store_within(out, (i, k), z)
            squares = squares + z * z
        out[i, -1] = -0.5 * lane_sum(squares)
        if not -2 * out[i, -1] <= far:
            for k in range(X.shape[1]):
                out[i, k] = 0.0
            out[i, -1] = -np.inf


@compile_loop
def to_gaussian(tile: np.ndarray, rows: np.ndarray, columns: np.ndarray, sigma: float) -> None:
    """Turn inner products into the Gaussian's values, given the squared norms of both sides."""
    scale = 2 * LOG2_E * sigma * sigma  # `SparseKernel` has made sure that it is in range
    for first in range(0, len(tile), 4):
        i, j, m, n = four = _four_from(first, len(tile))
        for k in range(0, len(columns), width(tile)):
            (a, b, c, d), z = _load_four(tile, four, k), load_within(columns, (k,)) * 0.5
            a, b = (a - z - rows[i] / 2) * scale, (b - z - rows[j] / 2) * scale
            c, d = (c - z - rows[m] / 2) * scale, (d - z - rows[n] / 2) * scale
            _store_four(tile, four, k, _powers_of_two((a, b, c, d), False))


@compile_loop
def transpose(centres: np.ndarray, panels: np.ndarray) -> None:
    """Fill each panel with a centre for each lane. The last centre fills the spare lanes."""
    lanes, (count, depth) = width(centres), centres.shape
    for panel in range(len(panels)):
        for k in range(depth):
            for lane in range(lanes):
                panels[panel, k, lane] = centres[np.uintp(min(panel * lanes + lane, count - 1)), k]


@inline
def _pair_factor(
    form: int, constants: tuple[float, float, float], forward: Lanes, back: Lanes
) -> Lanes:
    if form == QUOTIENTS:
        return (forward - back) * (forward - back) + 1.0
    smaller, larger = if_above(back, forward, forward, back), if_above(forward, back, forward, back)
    return smaller * constants[1] + larger * constants[2]


@inline
def _radius(square: Lanes) -> Lanes:
    """The root, cut off where exp(−r) is 0 anyway, so that no infinity meets that 0."""
    return square_root(if_above(square, 1e6, 1e6, square))


@inline
def _matern(constants: tuple[float, float, float], squares: Four, is_single: bool) -> Four:
    w, x, y, z = _radius(squares[0]), _radius(squares[1]), _radius(squares[2]), _radius(squares[3])
    a, b, c, d = _powers_of_two((w * -LOG2_E, x * -LOG2_E, y * -LOG2_E, z * -LOG2_E), is_single)
    p, q, r, s = _polynomial((constants[2], constants[1], 1.0), w, x, y, z)
    return a * p, b * q, c * r, d * s


@inline
def _multiquadric(constants: tuple[float, float, float], square: Lanes) -> Lanes:
    inverse = 1.0 / (square + 1.0)
    value = square_root(inverse) if constants[2] else inverse
    for _ in range(int(constants[1] + constants[2]) - 1):
        value = value * inverse
    return value


@compile_loop
def list_nonzero(x: np.ndarray, depth: int, stages: int) -> tuple[np.ndarray, np.ndarray]:
    """The coordinates below `depth` that are not 0 in all of four rows, stage after stage.

    It also returns where each stage ends. Images and one-hot columns are mostly zeros.
    """
    groups, found = -(-len(x) // 4), 0
    used, ends = np.empty(groups * depth, np.uint32), np.zeros(groups * stages + 1, np.intp)
    for own in range(groups * stages):
        (i, j, m, n), start = _four_from(own // stages * 4, len(x)), own % stages * STAGE
        for k in range(np.uintp(start), np.uintp(min(start + STAGE, depth))):
            used[np.uintp(found)] = k
            found += abs(x[i, k]) + abs(x[j, k]) + abs(x[m, k]) + abs(x[n, k]) != 0
        ends[own + 1] = found
    return used, ends


@inline
def _add_products(
    so_far: Four,
    x: np.ndarray,
    rows: Rows,
    used: np.ndarray,
    span: tuple[int, int],
    panels: np.ndarray,
    panel: int,
) -> Four:
    """Add the products of four rows of x with the centres of a panel, over a span of `used`."""
    (a, b, c, d), (i, j, m, n) = so_far, rows
    for place in range(span[0], span[1]):
        k = used[np.uintp(place)]
        z = load(panels, (panel, np.intp(k), 0))
        a, b, c, d = a + z * x[i, k], b + z * x[j, k], c + z * x[m, k], d + z * x[n, k]
    return a, b, c, d


@inline
def _kernel_values(
    form: int,
    constants: tuple[float, float, float],
    products: Four,
    x: np.ndarray,
    rows: Rows,
    panels: np.ndarray,
    panel: int,
) -> Four:
    """Four rows of x against the centres of a panel, given any inner products that the form has."""
    (a, b, c, d), (i, j, m, n), scale, last = products, rows, constants[0], x.shape[1] - 1
    if form == POWER:
        a, b, c, d = p, q, r, s = a + scale, b + scale, c + scale, d + scale
        for _ in range(int(constants[1]) - 1):
            a, b, c, d = a * p, b * q, c * r, d * s
        return a, b, c, d
    if form == PRODUCTS:
        z = load(panels, (panel, last, 0))  # the large terms come last, so that less is rounded
        a, b = a + z + x[i, last], b + z + x[j, last]
        c, d = c + z + x[m, last], d + z + x[n, last]
    elif form in (DIFFERENCES, MATERN, MULTIQUADRIC):
        for k in range(last + 1):
            z = load(panels, (panel, k, 0))
            p, q, r, s = z - x[i, k], z - x[j, k], z - x[m, k], z - x[n, k]
            a, b, c, d = a + p * p, b + q * q, c + r * r, d + s * s
        a, b, c, d = a * scale, b * scale, c * scale, d * scale
        if form == MATERN:
            return _matern(constants, (a, b, c, d), width(x) == BYTES // 4)
        if form == MULTIQUADRIC:
            a, b = _multiquadric(constants, a), _multiquadric(constants, b)
            return a, b, _multiquadric(constants, c), _multiquadric(constants, d)
    else:
        a = b = c = d = filled(x, 1.0)
        for k in range(0, last, 2):
            y, z = load(panels, (panel, k, 0)), load(panels, (panel, k + 1, 0))
            a = a * _pair_factor(form, constants, z * x[i, k], y * x[i, k + 1])
            b = b * _pair_factor(form, constants, z * x[j, k], y * x[j, k + 1])
            c = c * _pair_factor(form, constants, z * x[m, k], y * x[m, k + 1])
            d = d * _pair_factor(form, constants, z * x[n, k], y * x[n, k + 1])
        if form == QUOTIENTS:
            return scale / a, scale / b, scale / c, scale / d
        return a * scale, b * scale, c * scale, d * scale
    return _powers_of_two((a, b, c, d), width(x) == BYTES // 4)


@inline
def _load_four(tile: np.ndarray, rows: Rows, column: int) -> Four:
    a, b = load_within(tile, (rows[0], column)), load_within(tile, (rows[1], column))
    return a, b, load_within(tile, (rows[2], column)), load_within(tile, (rows[3], column))


@inline
def _store_four(tile: np.ndarray, rows: Rows, column: int, values: Four) -> None:
    store_within(tile, (rows[0], column), values[0])
    store_within(tile, (rows[1], column), values[1])
    store_within(tile, (rows[2], column), values[2])
    store_within(tile, (rows[3], column), values[3])


@compile_loop
def kernel_pass(
    form: int,
    constants: tuple[float, float, float],
    points: np.ndarray,
    panels: np.ndarray,
    ahead: int,
    tile: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    point_weights: np.ndarray,
    at_centres: np.ndarray,
) -> None:
    """Go through the kernel values K of points against transposed centres, in their precision.

    Either fill `tile` with K or, if it is empty, add K @ weights to the compensated sum
    sums[0] + sums[1], and point_weights @ K to `at_centres` unless that is empty. Point i may
    skip the centres after i + `ahead`.
    """
    lanes, (count, depth), total, carry = width(points), points.shape, sums[0], sums[1]
    inner = depth - 1 if form == PRODUCTS else depth if form == POWER else 0
    last = max(inner - 1, 0) // STAGE
    used, ends = list_nonzero(points, inner, last + 1)
    held = PANELS * (4 if depth < 128 else 1)  # as many as fit the second-level cache
    zero = filled(points, 0.0)
    zeros = zero, zero, zero, zero
    unfinished = np.empty((count if last else 0, held * lanes), points.dtype)
    for turn in range(-(-len(panels) // held) * (last + 1)):
        start, stage = turn // (last + 1) * held, turn % (last + 1)
        for first in range(0, count, 4):
            stop = min(start + held, len(panels), (first + 3 + ahead) // lanes + 1)
            rows, own = _four_from(first, count), first // 4 * (last + 1) + stage
            span = ends[own], ends[own + 1]
            e, f, g, h = _four_weights(point_weights, first)
            for group in range(start, stop, PANELS):
                p, q, r, s = zeros
                for panel in range(group, min(group + PANELS, stop)):
                    at, place = (panel * lanes,), (panel - start) * lanes
                    four = _load_four(unfinished, rows, place) if stage else zeros
                    four = _add_products(four, points, rows, used, span, panels, panel)
                    if stage < last:
                        _store_four(unfinished, rows, place, four)
                        continue
                    a, b, c, d = _kernel_values(form, constants, four, points, rows, panels, panel)
                    if len(tile):
                        _store_four(tile, rows, at[0], (a, b, c, d))
                        continue
                    w = load_within(weights, at)
                    p, q, r, s = p + w * a, q + w * b, r + w * c, s + w * d
                    if len(at_centres):
                        back = a * e + b * f + c * g + d * h
                        store_within(at_centres, at, load_within(at_centres, at) + back)
                if len(weights) and stage == last:
                    parts = lane_sum(p), lane_sum(q), lane_sum(r), lane_sum(s)
                    for k in range(min(4, count - first)):
                        add_at(parts[k], total, carry, first + k)
