"""A swarm of spheres in a world. Each frame moves them, reads the events, and lets each look ahead with a ray.

    CAROM_LIBRARY=build/shared/kernels/libcarom.so python3 docs/examples/python/swarm.py
"""
import numpy as np
from numpy.typing import NDArray

import carom


class Swarm:
    """The program's own arrays, which carom reads in place. The swarm is equally dense at any count."""

    def __init__(self, count: int) -> None:
        random = np.random.default_rng(1)
        self.ids = np.arange(count, dtype=np.uint32)
        self.spheres: NDArray[np.float32] = np.empty((4, count), np.float32)
        self.spheres[:3] = random.uniform(0, 1.5 * count ** (1 / 3), (3, count))
        self.spheres[3] = random.uniform(0.3, 0.6, count)
        self.velocities = random.uniform(-0.1, 0.1, (3, count)).astype(np.float32)
        self.rays = np.zeros(count, carom.RAY)
        self.rays["direction"] = self.velocities.T
        self.rays["max_t"] = 30  # frames

    def move(self) -> None:
        self.spheres[:3] += self.velocities
        self.rays["origin"] = self.spheres[:3].T


def main() -> None:
    swarm = Swarm(10_000)
    hits = np.empty(len(swarm.rays), carom.HIT)
    world = carom.World()
    for frame in range(5):
        swarm.move()
        world.put_spheres(swarm.ids, swarm.spheres)
        events = world.step()
        world.raycast(swarm.rays, hits, ignore=swarm.ids)
        print(f"frame {frame}: {len(events.enter)} pairs enter, {len(events.stay)} stay, {len(events.exit)} exit;",
              f"{np.isfinite(hits['t']).sum()} spheres see another ahead")


if __name__ == "__main__":
    main()
