"""Checks docs/examples/python against brute force in doubles. tests/run --platforms python runs it."""
import copy
import subprocess
import sys
import unittest
import weakref

import numpy as np
from numpy.typing import NDArray

import carom
from swarm import Swarm

COUNT = 300
FRAMES = 8


def as_set(pairs: NDArray[np.uint32]) -> set[tuple[int, int]]:
    return {(a, b) for a, b in pairs.tolist()}


def touching_pairs(swarm: Swarm) -> set[tuple[int, int]]:
    centres, radii = swarm.spheres[:3].T.astype(float), swarm.spheres[3].astype(float)
    touch = np.linalg.norm(centres[:, None] - centres, axis=2) <= radii[:, None] + radii
    return as_set(swarm.ids[np.argwhere(np.triu(touch, 1))])


def times_of_entry(swarm: Swarm) -> NDArray[np.float64]:
    """A row for each ray and a column for each sphere: the least t >= 0 with a t^2 + 2 b t + c <= 0, or infinity."""
    offsets = swarm.rays["origin"].astype(float)[:, None] - swarm.spheres[:3].T
    directions = swarm.rays["direction"].astype(float)[:, None]
    a = (directions**2).sum(axis=2)
    b = (offsets * directions).sum(axis=2)
    c = (offsets**2).sum(axis=2) - swarm.spheres[3].astype(float) ** 2
    with np.errstate(invalid="ignore"):
        t = np.where(c <= 0, 0, (-b - np.sqrt(b * b - a * c)) / a)
    return np.where((t >= 0) & (t <= swarm.rays["max_t"][:, None]), t, np.inf)


class PythonExample(unittest.TestCase):
    def setUp(self) -> None:
        self.swarm = Swarm(COUNT)
        self.swarm.ids[:] = 7 * self.swarm.ids + 3  # so that an index cannot pass for an id
        self.hits = np.zeros(COUNT, carom.HIT)
        self.world = carom.World()

    def play_frame(self) -> carom.Events:
        self.swarm.move()
        self.world.put_spheres(self.swarm.ids, self.swarm.spheres)
        return self.world.step()

    def test_the_events_are_the_changes_in_the_touching_pairs(self) -> None:
        before: set[tuple[int, int]] = set()
        for _ in range(FRAMES):
            events, now = self.play_frame(), touching_pairs(self.swarm)
            self.assertEqual([as_set(pairs) for pairs in events], [now - before, now & before, before - now])
            before = now
        self.assertTrue(all(len(pairs) for pairs in events))

    def test_each_ray_hits_the_first_sphere_other_than_its_own(self) -> None:
        for _ in range(FRAMES):
            self.play_frame()
            self.world.raycast(self.swarm.rays, self.hits, ignore=self.swarm.ids)
            times = times_of_entry(self.swarm)
            np.fill_diagonal(times, np.inf)
            t, first = times.min(axis=1), times.argmin(axis=1)
            np.testing.assert_allclose(self.hits["t"], t, rtol=1e-6)
            np.testing.assert_array_equal(self.hits["id"], np.where(np.isfinite(t), self.swarm.ids[first], 0))

            outside = np.isfinite(t) & (t > 0)
            self.assertTrue(0 < outside.sum() < COUNT)
            rays, hits, spheres = self.swarm.rays[outside], self.hits[outside], self.swarm.spheres.T[first[outside]]
            points = rays["origin"] + t[outside, None] * rays["direction"]
            np.testing.assert_allclose(hits["point"], points, atol=1e-5)
            np.testing.assert_allclose(hits["normal"], (points - spheres[:, :3]) / spheres[:, 3:], atol=1e-4)

    def test_a_ray_that_ignores_nothing_starts_in_its_own_sphere(self) -> None:
        self.play_frame()
        self.world.raycast(self.swarm.rays, self.hits)
        self.assertTrue((self.hits["t"] == 0).all())

    def test_events_are_read_only_views_of_foreign_memory(self) -> None:
        view = self.play_frame().enter
        self.assertFalse(view.flags.writeable)
        self.assertFalse(view.flags.owndata)

    def test_a_view_keeps_its_world_alive(self) -> None:
        view, world = self.play_frame().enter[:, 0], weakref.ref(self.world)
        del self.world
        self.assertIsNotNone(world())
        del view
        self.assertIsNone(world())

    def test_a_world_has_one_owner(self) -> None:
        self.assertRaises(TypeError, copy.copy, self.world)

    def test_a_world_outlives_the_exit_handlers(self) -> None:
        program = "import atexit, carom; atexit.register(lambda: print(len(world.step()))); world = carom.World()"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", program], text=True), "3\n")

    def test_empty_arrays_are_allowed(self) -> None:
        self.world.put_spheres(self.swarm.ids[:0], self.swarm.spheres[:, :0])
        self.assertEqual([pairs.shape for pairs in self.world.step()], 3 * [(0, 2)])
        self.world.raycast(self.swarm.rays[:0], self.hits[:0])

    def test_arrays_of_the_wrong_type_layout_or_size_are_refused(self) -> None:
        ids, spheres = self.swarm.ids, self.swarm.spheres
        for wrong in spheres.astype(float), np.asfortranarray(spheres), spheres[:3]:
            self.assertRaises(ValueError, self.world.put_spheres, ids, wrong)
        self.assertRaises(ValueError, self.world.put_spheres, ids.astype(int), spheres)
        self.assertRaises(ValueError, self.world.raycast, self.swarm.rays, self.hits[1:])
        self.hits.flags.writeable = False
        self.assertRaises(ValueError, self.world.raycast, self.swarm.rays, self.hits)

    def test_a_failed_call_raises_its_status(self) -> None:
        self.world._world = None
        self.assertRaisesRegex(RuntimeError, "invalid argument", self.world.step)


if __name__ == "__main__":
    unittest.main()
