"""Shapes the land to lie just under the roads."""

from collections.abc import Sequence

import numpy as np

from bristle.assemble.stations import Stations
from bristle.core.relief import Grid, outside_patch, patch_reach
from bristle.definitions.base import InputError
from bristle.definitions.curves import Flags, Floats, Ints, dots, smoothstep
from bristle.definitions.track import Patch, Road

HOLD = 1.5  # cells beyond the verge that keep the road's height, since the spline reaches that far
SPREAD_SWEEPS = 36  # carries a cutting or an embankment about five cells out
MAX_PAIRS = 30_000_000  # of a station and a node near it


def bed_depth(road: Road) -> float:
    """m from the road's edge down to the land."""
    return 0.03 + min(0.0175 * road.verge, 0.07)


def droop(road: Road) -> float:
    """The verge ends about twice as deep as the land lies, so its own edge is buried."""
    return 2.2 * bed_depth(road) / max(road.verge * road.verge, 1)


def shape_land(grid: Grid, roads: Sequence[Stations], patches: Sequence[Patch]) -> Floats:
    """The nodes by a road take its height, and the change spreads out from them, but not into water."""
    natural = grid.values.ravel()
    bed, ceiling = natural.copy(), np.full(natural.size, np.inf)
    nearness = np.full(natural.size, HOLD * grid.cell)
    budget = MAX_PAIRS
    for stations in roads:
        if stations.on_deck.all():
            continue
        nodes, station, pairs = _nearest_stations(grid, stations, budget)
        budget -= pairs
        height, past_verge = _bed(grid, stations, nodes, station)
        nearer = past_verge < nearness[nodes]
        bed[nodes[nearer]], nearness[nodes[nearer]] = height[nearer], past_verge[nearer]
        under = past_verge < 0.75 * grid.cell - stations.road.verge
        ceiling[nodes[under]] = np.minimum(ceiling[nodes[under]], height[under])

    held = np.flatnonzero((nearness < HOLD * grid.cell) | _under_water(grid, patches).ravel())
    wanted = (np.minimum(bed, ceiling) - natural)[held].astype(np.float32)
    change = np.zeros(grid.values.shape, np.float32)
    for _ in range(SPREAD_SWEEPS if held.size else 0):
        change[1:-1] = (change[:-2] + change[2:] + change[1:-1]) / np.float32(3)
        change[:, 1:-1] = (change[:, :-2] + change[:, 2:] + change[:, 1:-1]) / np.float32(3)
        change.ravel()[held] = wanted
    return grid.values + change


def _under_water(grid: Grid, patches: Sequence[Patch]) -> Flags:
    wet = Grid(grid.x, grid.y, grid.cell, np.zeros(grid.values.shape))
    for patch in patches:
        if patch.water_level is not None:
            heights, window = (each.around(patch.x, patch.y, patch_reach(patch, 0)) for each in (grid, wet))
            window.values[
                (heights.values < patch.water_level) & (outside_patch(patch, *window.nodes()) == 0)
            ] = 1
    return wet.values > 0


def _nearest_stations(grid: Grid, stations: Stations, budget: int) -> tuple[Ints, Ints, int]:
    """The nodes near a road, the station nearest to each, and how many pairs were tried."""
    rows, (grid_rows, grid_columns) = stations.rows, grid.values.shape
    chosen = np.flatnonzero(~stations.on_deck)[:: max(1, int(0.6 * grid.cell / stations.spacing))]
    reach = int((np.maximum(rows["left"], rows["right"]).max() + stations.road.verge) / grid.cell + HOLD + 1)
    pairs = len(chosen) * (2 * reach + 1) ** 2
    if pairs > budget:
        raise InputError("its roads cover too much land for the size of its cells")
    at = (rows["position"][chosen, :2].astype(float) - (grid.x, grid.y)) / grid.cell
    steps = np.arange(-reach, reach + 1)
    column = np.clip(np.rint(at[:, :1]).astype(int) + steps, 0, grid_columns - 1)
    row = np.clip(np.rint(at[:, 1:]).astype(int) + steps, 0, grid_rows - 1)
    # Distance in the high bits and the station in the low, so that one minimum finds both.
    east, north = (
        np.square(np.rint(256 * gap).astype(int)) << 20 for gap in (column - at[:, :1], row - at[:, 1:])
    )
    keys = (north + chosen[:, None])[:, :, None] + east[:, None, :]
    none = np.iinfo(int).max
    best = np.full(grid.values.size, none)
    np.minimum.at(best, (row[:, :, None] * grid_columns + column[:, None, :]).ravel(), keys.ravel())
    nodes = np.flatnonzero(best != none)
    return nodes, best[nodes] & (2**20 - 1), pairs


def _bed(grid: Grid, stations: Stations, nodes: Ints, station: Ints) -> tuple[Floats, Floats]:
    """The height that the road wants at each node, and how far the node is beyond its verge."""
    road, rows, spacing = stations.road, stations.rows[station], stations.spacing
    row, column = np.divmod(nodes, grid.values.shape[1])
    offset = (
        np.stack([grid.x + grid.cell * column, grid.y + grid.cell * row], axis=1) - rows["position"][:, :2]
    )
    forward, up = rows["forward"].astype(float), rows["up"].astype(float)
    run = np.maximum(np.sqrt(dots(forward[:, :2], forward[:, :2])), 0.2)
    ahead = forward[:, :2] / run[:, None]
    aside = np.stack([-ahead[:, 1], ahead[:, 0]], axis=1)
    along, across = dots(offset, ahead), dots(offset, aside)
    edge = np.where(across > 0, rows["left"], rows["right"])
    shoulder = edge + road.verge

    cross_slope = -dots(up[:, :2], aside) / np.maximum(up[:, 2], 0.2)
    limit = shoulder + 1.25 * grid.cell
    height = (
        rows["position"][:, 2] + along * forward[:, 2] / run + np.clip(across, -limit, limit) * cross_slope
    )
    # The spline cuts across a dip, a crest or a banked bend, so its nodes must overshoot.
    grades = stations.rows["forward"][:, 2].astype(float)
    bend = np.clip(np.gradient(grades, spacing)[station] / (run * run * run * run), -0.1, 0.1)
    bend -= cross_slope * rows["bend"] * (2 / (spacing * spacing))
    height -= bend * (grid.cell * grid.cell / 6)
    # A bridge leaves the land behind, and it rises to meet an open end or a narrowed verge.
    overrun = np.maximum(abs(along) - grid.cell, 0)
    heading_for = np.clip(station + np.rint(along / spacing).astype(int), 0, len(grades) - 1)
    height -= 0.25 * overrun * stations.on_deck[heading_for]
    from_end = np.minimum(station, len(grades) - 1 - station) * spacing + 1e3 * road.closed
    full_verge = np.square(rows["verge"] / road.verge) if road.verge else 1
    least, usual = 0.02 + road.crown * edge, bed_depth(road) + road.crown * (edge + road.verge / 2 - 1)
    height -= least + (usual - least) * smoothstep(from_end / 12) * full_verge
    height -= 0.08 * np.maximum(abs(cross_slope) - 0.1, 0)  # the grid follows steep banking less well
    past = np.maximum(abs(across) - shoulder, 0)
    return height, np.where(
        past + overrun > 0, np.sqrt(past * past + overrun * overrun), abs(across) - shoulder
    )
