"""A generated pair of clips: a pan over a cloudy texture, and a softened, coarser copy of it."""

import random
from pathlib import Path

from devtools.project import CACHE, locked, replacing

TILE = 256  # the texture repeats after this many pixels
PAN = (2, 1)  # pixels a frame, across and down
QUANTISER = 12

Tile = list[list[float]]


def noise_row(values: list[float], cell: int) -> list[float]:
    """Interpolates `cell` samples from each value to the next, wrapping round."""
    ends = zip(values, values[1:] + values[:1], strict=True)
    return [a + (b - a) * step / cell for a, b in ends for step in range(cell)]


def texture() -> Tile:
    """Octaves of value noise, stronger when coarser, as in camera pictures."""
    generator = random.Random(1)
    tile = [[128.0] * TILE for _ in range(TILE)]
    for cell, amplitude in ((64, 40), (16, 28), (4, 16), (1, 5)):
        knots = range(TILE // cell)
        grid = [[amplitude * (2 * generator.random() - 1) for _ in knots] for _ in knots]
        rows = [noise_row(row, cell) for row in grid]
        for x, column in enumerate(zip(*rows, strict=True)):
            for y, value in enumerate(noise_row(list(column), cell)):
                tile[y][x] += value
    return tile


def degraded(tile: Tile) -> Tile:
    def sample(x: int, y: int) -> float:
        around = tile[y][x - 1] + tile[y][(x + 1) % TILE] + tile[y - 1][x] + tile[(y + 1) % TILE][x]
        return round((4 * tile[y][x] + around) / 8 / QUANTISER) * QUANTISER

    return [[sample(x, y) for x in range(TILE)] for y in range(TILE)]


def write_clip(path: Path, tile: Tile, width: int, height: int, frames: int) -> None:
    """Writes 8-bit 4:2:0 Y4M, whose chroma planes show other parts of the texture, paler."""
    repeats = width // TILE + 2
    luma = [bytes(map(round, row)) * repeats for row in tile]
    chroma = [bytes(round(96 + value / 4) for value in row) * repeats for row in tile]
    planes = ((luma, 1, 0), (chroma, 2, TILE // 3), (chroma, 2, 2 * TILE // 3))
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(f"YUV4MPEG2 W{width} H{height} F25:1 Ip A1:1 C420jpeg\n".encode())
        for frame in range(frames):
            file.write(b"FRAME\n")
            for rows, scale, offset in planes:
                left, top = ((frame * speed // scale + offset) % TILE for speed in PAN)
                for y in range(top, top + height // scale):
                    file.write(rows[y % TILE][left : left + width // scale])


def pair(name: str, width: int, height: int, frames: int) -> tuple[Path, Path]:
    """The reference and the distorted clip, made on first use. The size must be even."""
    ref, dist = (CACHE / "clips" / f"{name}_{side}.y4m" for side in ("ref", "dis"))
    with locked(name):
        if not (ref.exists() and dist.exists()):
            tile = texture()
            write_clip(ref, tile, width, height, frames)
            write_clip(dist, degraded(tile), width, height, frames)
    return ref, dist
