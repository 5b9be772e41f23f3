// Drops 3,000 bodies with carom's broadphase and with Bullet's own, and times the parts of a frame that each one
// serves. Bullet's runs with several paddings, and each part is compared with the quickest.
#include "carom_broadphase.hpp"
#include "falling_bodies.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

namespace {

constexpr int bodies = 3000, frames = 120, rays_per_frame = 200, teleports_per_frame = 20;

template <typename Work>
double microseconds_for(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

struct TimedWorld : btDiscreteDynamicsWorld {
    using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;
    void updateAabbs() override {
        time += microseconds_for([this] { btDiscreteDynamicsWorld::updateAabbs(); });
    }
    void computeOverlappingPairs() override {
        time += microseconds_for([this] { btDiscreteDynamicsWorld::computeOverlappingPairs(); });
    }
    double time = 0;
};

using Hit = btCollisionWorld::ClosestRayResultCallback;

// The rays run down at a slant, through the heap.
Hit ray_numbered(int number) {
    const btVector3 from(15 + 15 * std::sin(static_cast<float>(number)), 15,
                         15 + 15 * std::cos(static_cast<float>(7 * number)));
    return {from, from + btVector3(8, -16, 5)};
}

void find_closest(CaromBroadphase &broadphase, const btCollisionWorld & /*world*/, Hit &hit) {
    broadphase.closestRayTest(hit);
}

void find_closest(btDbvtBroadphase & /*broadphase*/, const btCollisionWorld &world, Hit &hit) {
    world.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
}

template <typename Broadphase>
struct Contestant {
    // Each job has rays of its own, and the first pays for the tree that carom builds after each step.
    void play() {
        scene.step();
        closest_time += time_rays(rays_per_frame, [&](Hit &hit) { find_closest(broadphase, scene.world, hit); });
        ray_test_time += time_rays(rays_per_frame,
                                   [&](Hit &hit) { scene.world.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit); });
        teleport_time += time_rays(teleports_per_frame, [&](Hit &hit) {
            btRigidBody &body = *scene.bodies[static_cast<size_t>(1 + rays % bodies)];
            scene.teleport(body, body.getWorldTransform().getOrigin() + btVector3(0, 0.1F, 0));
            scene.world.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
        });
    }

    template <typename Cast>
    double time_rays(int count, Cast cast) {
        return microseconds_for([&] {
            for (int k = 0; k < count; k++) {
                Hit hit = ray_numbered(rays++);
                cast(hit);
            }
        });
    }

    Broadphase broadphase;
    FallingBodies<TimedWorld> scene{broadphase, bodies};
    int rays = 0;
    double closest_time = 0, ray_test_time = 0, teleport_time = 0;
};

// Bullet widens a moving box by the margin, and stretches it along its motion by the prediction times its half size.
struct Padding {
    float margin, prediction;
};

// The first is Bullet's default.
constexpr std::array<Padding, 5> paddings = {{{0.05F, 0}, {0.05F, 0.5F}, {0.05F, 1}, {0.1F, 0.25F}, {0, 0.5F}}};

using Bullets = std::array<Contestant<btDbvtBroadphase>, paddings.size()>;

template <typename Time>
void print_row(const char *job, const Contestant<CaromBroadphase> &carom, const Bullets &bullets, int count,
               Time time_of) {
    const auto quickest = std::min_element(bullets.begin(), bullets.end(),
                                           [&](const auto &a, const auto &b) { return time_of(a) < time_of(b); });
    const Padding padding = paddings[static_cast<size_t>(quickest - bullets.begin())];
    std::printf("%-34s %8.2f %8.2f %6.1fx  margin %g, prediction %g\n", job, time_of(carom) / count,
                time_of(*quickest) / count, time_of(*quickest) / time_of(carom), padding.margin, padding.prediction);
}

} // namespace

int main() try {
    Contestant<CaromBroadphase> carom;
    Bullets bullets;
    for (int frame = 0; frame < frames; frame++) {
        carom.play();
        for (size_t i = 0; i < paddings.size(); i++) {
            gDbvtMargin = paddings[i].margin; // a global
            bullets[i].broadphase.setVelocityPrediction(paddings[i].prediction);
            bullets[i].play();
        }
    }
    std::printf("%-34s %8s %8s\n", "microseconds", "carom", "Bullet");
    print_row("update the boxes, find the pairs", carom, bullets, frames,
              [](const auto &one) { return one.scene.world.time; });
    print_row("find a ray's closest hit", carom, bullets, frames * rays_per_frame,
              [](const auto &one) { return one.closest_time; });
    print_row("the same through Bullet's rayTest", carom, bullets, frames * rays_per_frame,
              [](const auto &one) { return one.ray_test_time; });
    print_row("move one body, cast a ray", carom, bullets, frames * teleports_per_frame,
              [](const auto &one) { return one.teleport_time; });
} catch (const std::exception &error) {
    std::fprintf(stderr, "carom: %s\n", error.what());
    return 1;
}
