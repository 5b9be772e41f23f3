// The Bullet example, inside a real Bullet world.
#include "../../docs/examples/bullet/carom_broadphase.hpp"
#include "../../docs/examples/bullet/falling_bodies.hpp"

#include <BulletDynamics/Character/btKinematicCharacterController.h>

#include <cstdio>
#include <cstdlib>
#include <set>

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

// Each of the scenes below runs with Bullet's own broadphase too, so that its claims are Bullet's behaviour.

btScalar height_after_fall(FallingBodies<> &scene) {
    for (int frame = 0; frame < 120; frame++)
        scene.step();
    return scene.bodies.back()->getWorldTransform().getOrigin().y();
}

struct AllowAll : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy * /*a*/, btBroadphaseProxy * /*b*/) const override { return true; }
};

void mask_out(FallingBodies<> &scene, btRigidBody &body, btScalar height) {
    scene.world.removeRigidBody(&body);
    body.getWorldTransform().setOrigin({50, height, 50});
    scene.world.addRigidBody(&body, btBroadphaseProxy::DefaultFilter, 0);
}

void overrule_masks(btBroadphaseInterface &broadphase) {
    AllowAll filter;
    FallingBodies<> scene(broadphase, 8);
    scene.world.getPairCache()->setOverlapFilterCallback(&filter);
    mask_out(scene, *scene.bodies.back(), 2);
    expect(height_after_fall(scene) > 0.4F, "a filter callback overrules the masks");
}

// The body starts above the floor, or already in it.
void edit_mask(btBroadphaseInterface &broadphase, btScalar height) {
    FallingBodies<> scene(broadphase, 8);
    mask_out(scene, *scene.bodies.back(), height);
    scene.step();
    scene.bodies.back()->getBroadphaseHandle()->m_collisionFilterMask = btBroadphaseProxy::AllFilter;
    expect(height_after_fall(scene) > 0.4F, "a mask that is edited later counts");
}

// A body that lies on the floor is masked out for a moment. Bullet leaves it to the game to remove its pairs.
void remove_pairs_by_hand(btBroadphaseInterface &broadphase) {
    FallingBodies<> scene(broadphase, 8);
    mask_out(scene, *scene.bodies.back(), 0.49F);
    btBroadphaseProxy *const proxy = scene.bodies.back()->getBroadphaseHandle();
    proxy->m_collisionFilterMask = btBroadphaseProxy::AllFilter;
    for (int frame = 0; frame < 10; frame++)
        scene.step();
    proxy->m_collisionFilterMask = 0;
    scene.world.getPairCache()->removeOverlappingPairsContainingProxy(proxy, scene.world.getDispatcher());
    for (int frame = 0; frame < 3; frame++)
        scene.step();
    proxy->m_collisionFilterMask = btBroadphaseProxy::AllFilter;
    expect(height_after_fall(scene) > 0.4F, "a pair that the game has removed comes back");
}

struct NestedQuery : btBroadphaseAabbCallback {
    explicit NestedQuery(btBroadphaseInterface &asked) : broadphase(asked) {}
    bool process(const btBroadphaseProxy *proxy) override {
        seen.insert(proxy);
        Counter inner;
        broadphase.aabbTest(proxy->m_aabbMin, proxy->m_aabbMax, inner);
        return inner.count > 0;
    }
    btBroadphaseInterface &broadphase;
    std::set<const btBroadphaseProxy *> seen;
};

void nest_queries(btBroadphaseInterface &broadphase) {
    FallingBodies<> scene(broadphase, 100);
    NestedQuery outer(broadphase);
    broadphase.aabbTest({-99, -99, -99}, {99, 99, 99}, outer);
    expect(outer.seen.size() == scene.bodies.size(), "a query inside a query leaves the outer one whole");
}

struct NestedRay : btCollisionWorld::AllHitsRayResultCallback {
    NestedRay(const btCollisionWorld &asked, const btVector3 &from, const btVector3 &to)
        : AllHitsRayResultCallback(from, to), world(asked) {}
    btScalar addSingleResult(btCollisionWorld::LocalRayResult &hit, bool is_normal_in_world) override {
        btCollisionWorld::AllHitsRayResultCallback inner(m_rayToWorld, m_rayFromWorld);
        world.rayTest(m_rayToWorld, m_rayFromWorld, inner);
        return AllHitsRayResultCallback::addSingleResult(hit, is_normal_in_world);
    }
    const btCollisionWorld &world;
};

void use_callbacks_freely() {
    CaromBroadphase broadphase;
    FallingBodies<> scene(broadphase, 100);
    const btVector3 through = scene.bodies.back()->getWorldTransform().getOrigin(), far_up(0, 99, 0);
    btCollisionWorld::AllHitsRayResultCallback alone(through + far_up, through - far_up);
    NestedRay outer(scene.world, through + far_up, through - far_up);
    scene.world.rayTest(through + far_up, through - far_up, alone);
    scene.world.rayTest(through + far_up, through - far_up, outer);
    expect(alone.m_hitFractions.size() > 1 && outer.m_hitFractions.size() == alone.m_hitFractions.size(),
           "a ray inside a ray's callback leaves the outer one whole");

    struct RemoveAll : btBroadphaseAabbCallback {
        explicit RemoveAll(FallingBodies<> &emptied) : scene(emptied) {}
        bool process(const btBroadphaseProxy * /*proxy*/) override {
            for (const auto &body : scene.bodies)
                scene.world.removeRigidBody(body.get());
            scene.bodies.back()->getWorldTransform().setOrigin({500, 500, 500});
            scene.world.addRigidBody(scene.bodies.back().get()); // under an id that the query has found
            return ++count > 0;
        }
        FallingBodies<> &scene;
        int count = 0;
    } remover(scene);
    broadphase.aabbTest({-99, -99, -99}, {99, 99, 99}, remover);
    expect(remover.count == 1, "a body that the callback has removed or sent away is not handed to it");
}

// Returns where a character ends after it has run into a wall, whose face is at x = 25.
btScalar run_into_wall(btBroadphaseInterface &broadphase, btScalar stride) {
    btGhostPairCallback ghost_pairs;
    broadphase.getOverlappingPairCache()->setInternalGhostPairCallback(&ghost_pairs);
    FallingBodies<> scene(broadphase, 8);
    btBoxShape slab({1, 5, 5});
    btCapsuleShapeZ capsule(0.4F, 1); // the controller turns z up
    btCollisionObject wall;
    btPairCachingGhostObject ghost;
    wall.setCollisionShape(&slab);
    wall.getWorldTransform().setOrigin({26, 5, 20});
    ghost.setCollisionShape(&capsule);
    ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
    btKinematicCharacterController character(&ghost, &capsule, 0.3F, {0, 1, 0});
    ghost.getWorldTransform().setOrigin({25, 0.89F, 20});
    scene.world.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter, btBroadphaseProxy::AllFilter);
    expect(ghost.getNumOverlappingObjects() == 1, "a new ghost sees the floor at once");
    scene.world.addCollisionObject(&wall, btBroadphaseProxy::StaticFilter);
    expect(ghost.getNumOverlappingObjects() == 2, "and a wall that is added around it");
    ghost.getWorldTransform().setOrigin({20, 0.89F, 20});
    scene.world.updateSingleAabb(&ghost);

    character.setWalkDirection({stride, 0, 0});
    scene.world.addAction(&character);
    scene.step();
    if (dynamic_cast<CaromBroadphase *>(&broadphase) != nullptr) // Bullet's own drops stale pairs a few at a time
        expect(ghost.getNumOverlappingObjects() == 1, "a pair that parted before any step is gone");
    for (int frame = 0; frame < 120; frame++)
        scene.step();
    scene.world.removeAction(&character);
    scene.world.removeCollisionObject(&ghost);
    scene.world.removeCollisionObject(&wall);
    broadphase.getOverlappingPairCache()->setInternalGhostPairCallback(nullptr);
    return ghost.getWorldTransform().getOrigin().x();
}

template <typename Broadphase>
void play_scenes() {
    Broadphase broadphases[5];
    overrule_masks(broadphases[0]);
    edit_mask(broadphases[1], 2);
    edit_mask(broadphases[2], 0.49F);
    remove_pairs_by_hand(broadphases[3]);
    nest_queries(broadphases[4]);
}

void compare_characters() {
    for (const btScalar stride : {0.05F, 0.1F, 0.17F, 0.25F, 0.3F, 0.45F}) {
        btDbvtBroadphase bullets;
        CaromBroadphase caroms;
        const btScalar with_bullet = run_into_wall(bullets, stride), with_carom = run_into_wall(caroms, stride);
        expect(btFabs(with_carom - with_bullet) < 0.01F, "a character stops where it does with Bullet's broadphase");
        expect(with_carom > 24.4F && with_carom < 24.61F, "which is at the wall, and not in it");
    }
}

// With doubles, a small body far out lies between two floats.
void find_far_body() {
    CaromBroadphase broadphase;
    const auto far = static_cast<btScalar>(30000001.0);
    broadphase.createProxy({far, 0, 0}, {far + 0.25F, 1, 1}, BOX_SHAPE_PROXYTYPE, nullptr, 1, 1, nullptr);
    struct : btBroadphaseRayCallback {
        bool process(const btBroadphaseProxy * /*proxy*/) override { return is_met = true; }
        bool is_met = false;
    } ray;
    broadphase.rayTest({far - 2, 0.5F, -1}, {far + 2, 0.5F, 1}, ray, {0, 0, 0}, {0, 0, 0});
    expect(ray.is_met, "a ray meets a body far from the origin");
}

} // namespace

int main() try {
    play_scenes<btDbvtBroadphase>();
    play_scenes<CaromBroadphase>();
    use_callbacks_freely();
    compare_characters();
    find_far_body();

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
