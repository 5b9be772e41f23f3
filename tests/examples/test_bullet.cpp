// The Bullet example, inside a real Bullet world.
#include "../../docs/examples/bullet/carom_broadphase.hpp"
#include "../../docs/examples/bullet/falling_bodies.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

void expect(bool holds, const char *claim) {
    if (holds) return;
    std::fprintf(stderr, "FAILED: %s\n", claim);
    std::exit(1);
}

void expect_pairs_of_brute_force(FallingBodies<> &scene) {
    btOverlappingPairCache &pairs = *scene.world.getPairCache();
    int count = 0;
    for (size_t j = 0; j < scene.bodies.size(); j++) {
        for (size_t i = 0; i < j; i++) {
            btBroadphaseProxy *const a = scene.bodies[i]->getBroadphaseHandle(), *const b = scene.bodies[j]
                                                                                                ->getBroadphaseHandle();
            const bool may_pair = (a->m_collisionFilterGroup & b->m_collisionFilterMask) != 0 &&
                                  (b->m_collisionFilterGroup & a->m_collisionFilterMask) != 0;
            if (!may_pair || !TestAabbAgainstAabb2(a->m_aabbMin, a->m_aabbMax, b->m_aabbMin, b->m_aabbMax)) continue;
            expect(pairs.findPair(a, b) != nullptr, "every overlap of two boxes is a pair");
            count++;
        }
    }
    expect(count == pairs.getNumOverlappingPairs(), "every pair is an overlap of two boxes");
}

struct Counter : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy * /*proxy*/) override { return ++count > 0; }
    int count = 0;
};

const btCollisionObject *first_hit(FallingBodies<> &scene, const btVector3 &from, const btVector3 &to) {
    btCollisionWorld::ClosestRayResultCallback hit(from, to), shortened(from, to);
    scene.world.rayTest(from, to, hit);
    static_cast<CaromBroadphase *>(scene.world.getBroadphase())->closestRayTest(shortened);
    expect(shortened.m_collisionObject == hit.m_collisionObject, "a ray that ends at each hit finds the same body");
    return hit.m_collisionObject;
}

// One body leaves, and comes back far away under the id that it had. Others of its new group pass through each other.
void respawn(FallingBodies<> &scene, btRigidBody &body, const btVector3 &place) {
    constexpr int debris = btBroadphaseProxy::DebrisFilter;
    scene.world.removeRigidBody(&body);
    body.getWorldTransform().setOrigin(place);
    scene.world.addRigidBody(&body, debris, ~debris);
    expect(first_hit(scene, place + btVector3(0, 0.9F, 0), place) == &body, "a ray sees a body that was just added");
    Counter around;
    scene.world.getBroadphase()->aabbTest(place, place, around);
    expect(around.count == 1, "so does a box");
}

} // namespace

int main() try {
    CaromBroadphase broadphase;
    FallingBodies<> scene(broadphase, 200);
    for (size_t frame = 1; frame <= 150; frame++) {
        if (frame % 25 == 0) respawn(scene, *scene.bodies[frame], {-20, 2, 0});
        scene.step();
        expect(first_hit(scene, {0, 20, 0}, {static_cast<float>(frame) / 20, -1, 5}) != nullptr,
               "a ray hits at least the floor");
        expect_pairs_of_brute_force(scene);
    }
    expect(scene.world.getPairCache()->getNumOverlappingPairs() > 200, "the bodies have landed");
    for (size_t i = 1; i < scene.bodies.size(); i++)
        expect(scene.bodies[i]->getWorldTransform().getOrigin().y() > 0.4F, "nothing falls through the floor");
} catch (const std::exception &error) {
    expect(false, error.what());
}
