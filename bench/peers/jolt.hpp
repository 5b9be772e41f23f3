// What Jolt's two peers share.
#ifndef BENCH_PEERS_JOLT_HPP
#define BENCH_PEERS_JOLT_HPP

#include "peers/adapter.hpp"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>

using JPH::Mat44;
using JPH::Vec3;

constexpr auto both_sides = JPH::EBackFaceMode::CollideWithBackFaces;

inline Vec3 vector_of(const float *xyz) { return {xyz[0], xyz[1], xyz[2]}; }
inline Vec3 vector_of(carom_vector v) { return {v.x, v.y, v.z}; }

// The third axis is the cross product of these two.
inline Mat44 place_of(Vec3 x, Vec3 y, Vec3 center) { return {{x, 0}, {y, 0}, {x.Cross(y), 0}, center}; }

// Jolt's capsule lies along y, around the origin.
inline Mat44 place_of_capsule(Vec3 start, Vec3 along) {
    return Mat44::sRotationTranslation(JPH::Quat::sFromTo(Vec3::sAxisY(), along), start + along / 2);
}

inline JPH::CollideShapeSettings collide_settings() {
    JPH::CollideShapeSettings settings;
    settings.mBackFaceMode = both_sides;
    settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
    return settings;
}

// RegisterTypes would abort without a word if the macros differed.
inline bool register_types() {
    if (JPH::Factory::sInstance != nullptr) return true;
    if (!JPH::VerifyJoltVersionID()) {
        std::fputs("carom-bench: Jolt's library was built with other JPH_ macros than its CMake package gives\n",
                   stderr);
        return false;
    }
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    return true;
}

#endif
