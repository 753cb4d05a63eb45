"""Generated clips, whose content, motion and damage vary as widely as those of real video."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

SIZE = 128  # of a frame, each way
CANVAS = 2 * SIZE  # what a scene pans over; it wraps round
FRAMES_PER_SCENE = 6

Array = NDArray[np.float64]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def filtered(picture: Array, gain: Callable[[Array], Array]) -> Array:
    """Applies a gain that depends on the frequency, in cycles a pixel."""
    size = len(picture)
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size))
    return np.asarray(np.fft.irfft2(np.fft.rfft2(picture) * gain(frequency)))


def gaussian(picture: Array, sigma: float) -> Array:
    return filtered(picture, lambda frequency: np.exp(-2 * (np.pi * sigma * frequency) ** 2))


def clouds(rng: Generator) -> Array:
    """Noise of unit deviation with a power-law spectrum, like that of photographs."""
    slope = rng.uniform(0.6, 2.2)
    noise = filtered(rng.normal(size=(CANVAS, CANVAS)), lambda f: (f + 1 / CANVAS) ** -slope)
    return np.asarray((noise - noise.mean()) / noise.std())


def canvas(rng: Generator) -> Array:
    """Overlapping discs give edges, and clouds give texture."""
    picture: Array = np.zeros((CANVAS, CANVAS))
    y, x = np.ogrid[:CANVAS, :CANVAS]
    for _ in range(int(log_uniform(rng, 1, 150))):
        centre_x, centre_y = rng.uniform(0, CANVAS, 2)
        inside = (x - centre_x) ** 2 + (y - centre_y) ** 2 < log_uniform(rng, 3, 80) ** 2
        picture[inside] = rng.normal()
    picture = gaussian(picture, log_uniform(rng, 0.3, 2)) + log_uniform(rng, 0.05, 3) * clouds(rng)
    return np.asarray(rng.uniform(70, 170) + picture / picture.std() * log_uniform(rng, 4, 70))


def blur(rng: Generator, picture: Array) -> Array:
    return gaussian(picture, log_uniform(rng, 0.2, 4))


def sharpen(rng: Generator, picture: Array) -> Array:
    detail = picture - gaussian(picture, log_uniform(rng, 0.5, 3))
    return picture + log_uniform(rng, 0.05, 1.2) * detail


def add_noise(rng: Generator, picture: Array) -> Array:
    noise = gaussian(rng.normal(size=picture.shape), log_uniform(rng, 0.1, 3))
    return np.asarray(picture + noise / noise.std() * log_uniform(rng, 0.3, 15))


def change_contrast(rng: Generator, picture: Array) -> Array:
    return np.asarray(picture.mean() + (picture - picture.mean()) * rng.uniform(0.75, 1.2))


def posterise(rng: Generator, picture: Array) -> Array:
    step = log_uniform(rng, 2, 24)
    return np.round(picture / step) * step


def misalign(rng: Generator, picture: Array) -> Array:
    moved = np.roll(picture, int(rng.integers(1, 4)), axis=int(rng.integers(2)))
    return picture + rng.uniform() * (moved - picture)


def compress(rng: Generator, picture: Array) -> Array:
    """Quantises the cosine transform of each block, as a video codec does."""
    side = int(rng.choice([4, 8, 16]))
    k = np.arange(side)
    basis = np.cos(np.pi * np.outer(k, k + 0.5) / side)
    basis /= np.linalg.norm(basis, axis=1, keepdims=True)
    steps = log_uniform(rng, 2, 120) * (1 + rng.uniform(0, 2) * np.add.outer(k, k) / side)

    blocks = picture.reshape(SIZE // side, side, SIZE // side, side).swapaxes(1, 2)
    blocks = basis.T @ (np.round(basis @ blocks @ basis.T / steps) * steps) @ basis
    return np.asarray(blocks.swapaxes(1, 2).reshape(SIZE, SIZE))


# Each kind of damage, in the order applied, and the share of frames that get it.
DAMAGE: dict[Callable[[Generator, Array], Array], float] = {
    change_contrast: 0.12,
    sharpen: 0.15,
    misalign: 0.1,
    blur: 0.45,
    compress: 0.65,
    posterise: 0.08,
    add_noise: 0.25,
}


def scene(rng: Generator) -> Iterator[tuple[Array, Array]]:
    """Reference and distorted frames of one pan. Every frame is damaged in its own way."""
    backdrop = canvas(rng)
    speed = 0 if rng.random() < 0.15 else log_uniform(rng, 0.5, 60)
    position = np.zeros(2)
    for _ in range(FRAMES_PER_SCENE):
        position += speed * rng.uniform(0.3, 1, 2)
        view = np.roll(backdrop, (int(position[0]), int(position[1])), axis=(0, 1))
        reference = distorted = np.round(view[:SIZE, :SIZE].clip(0, 255))
        for damage, share in DAMAGE.items():
            if rng.random() < share:
                distorted = damage(rng, distorted)
        yield reference, distorted


def generate_pair(rng: Generator, n_scenes: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """A reference and a distorted clip. They are luma alone, which is all the teacher reads."""
    pairs = [
        np.round(np.clip(frames, 0, 255)).astype(np.uint8)
        for _ in range(n_scenes)
        for frames in scene(rng)
    ]
    reference, distorted = np.stack(pairs, axis=1)
    return reference, distorted
