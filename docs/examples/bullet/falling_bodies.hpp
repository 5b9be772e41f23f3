// Crates and balls that fall on a floor, in a Bullet world with any broadphase.
#ifndef FALLING_BODIES_HPP
#define FALLING_BODIES_HPP

#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <memory>
#include <vector>

template <typename World = btDiscreteDynamicsWorld>
class FallingBodies {
  public:
    FallingBodies(btBroadphaseInterface &broadphase, int count)
        : world(&dispatcher_, &broadphase, &solver_, &configuration_) {
        const int side = static_cast<int>(std::sqrt(count / 8));
        add(floor_, 0, {0, -1, 0});
        for (int i = 0; i < count; i++) {
            const int column = i % side, row = i / side % side, level = i / (side * side);
            const btVector3 cell(static_cast<float>(column), static_cast<float>(level + 1), static_cast<float>(row));
            const btVector3 jitter(std::sin(static_cast<float>(i)), 0, std::cos(static_cast<float>(3 * i)));
            add(i % 2 != 0 ? static_cast<btCollisionShape &>(crate_) : ball_, 1, cell * 1.6F + jitter * 0.25F);
        }
    }

    ~FallingBodies() {
        for (const auto &body : bodies)
            world.removeRigidBody(body.get());
    }

    FallingBodies(const FallingBodies &) = delete;
    FallingBodies &operator=(const FallingBodies &) = delete;

    void step() { world.stepSimulation(1.0F / 60, 0); }

    void teleport(btRigidBody &body, const btVector3 &place) {
        body.getWorldTransform().setOrigin(place);
        world.updateSingleAabb(&body);
    }

  private:
    void add(btCollisionShape &shape, float mass, const btVector3 &place) {
        btVector3 inertia(0, 0, 0);
        if (mass > 0) shape.calculateLocalInertia(mass, inertia);
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape, inertia);
        info.m_startWorldTransform.setOrigin(place);
        bodies.push_back(std::make_unique<btRigidBody>(info));
        world.addRigidBody(bodies.back().get());
    }

    btBoxShape floor_{{500, 1, 500}}, crate_{{0.5F, 0.5F, 0.5F}};
    btSphereShape ball_{0.5F};
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btSequentialImpulseConstraintSolver solver_;

  public:
    std::vector<std::unique_ptr<btRigidBody>> bodies; // the first is the floor
    World world;
};

#endif
