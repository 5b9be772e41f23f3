// Jolt's MeshShape, asked directly, with no physics system around it. Both sides of a triangle count, as in carom, and
// no work goes into smoothing the edges between triangles.
#include "peers/jolt.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>

#include <algorithm>
#include <cmath>

namespace {

// The most triangles in a leaf, and whether the build favours its own speed. The second is Jolt's default.
constexpr peer_setting builds[] = {{"leaves of 4", {4, 0}},
                                   {"leaves of 8", {8, 0}},
                                   {"leaves of 2", {2, 0}},
                                   {"leaves of 8, quick build", {8, 1}},
                                   {}};

struct Mesh {
    JPH::ShapeRefC shape;
    JPH::AABox bounds;
};

void *create(const tree_input *input, const peer_setting *setting) {
    if (!register_types()) return nullptr;
    JPH::VertexList vertices;
    JPH::IndexedTriangleList triangles;
    vertices.reserve(input->vertex_count);
    triangles.reserve(input->count);
    for (const float *at = input->vertices; vertices.size() < input->vertex_count; at += 3)
        vertices.emplace_back(at[0], at[1], at[2]);
    for (const uint32_t *at = input->indices; triangles.size() < input->count; at += 3)
        triangles.emplace_back(at[0], at[1], at[2], 0U);
    JPH::MeshShapeSettings mesh(std::move(vertices), std::move(triangles));
    mesh.mMaxTrianglesPerLeaf = static_cast<JPH::uint>(setting->values[0]);
    if (setting->values[1] != 0) mesh.mBuildQuality = JPH::MeshShapeSettings::EBuildQuality::FavorBuildSpeed;
    mesh.mActiveEdgeCosThresholdAngle = -1;
    const JPH::Shape::ShapeResult built = mesh.Create();
    return built.IsValid() ? new Mesh{built.Get(), built.Get()->GetLocalBounds()} : nullptr;
}

// Jolt's rays have a length, so an endless one gets a length that takes it out of the bounds.
float length_of(const Mesh &mesh, const carom_ray &ray) {
    if (ray.max_t < INFINITY) return ray.max_t;
    const Vec3 furthest = (vector_of(ray.origin) - mesh.bounds.GetCenter()).Abs() + mesh.bounds.GetExtent();
    return furthest.Length() / vector_of(ray.direction).Length();
}

float closest(void *tree, const tree_probe *probe) {
    const Mesh &mesh = *static_cast<Mesh *>(tree);
    const float length = length_of(mesh, probe->ray);
    JPH::RayCastResult hit;
    const JPH::RayCast ray(vector_of(probe->ray.origin), vector_of(probe->ray.direction) * length);
    return mesh.shape->CastRay(ray, {}, hit) ? hit.mFraction * length : INFINITY;
}

float any(void *tree, const tree_probe *probe) {
    const Mesh &mesh = *static_cast<Mesh *>(tree);
    JPH::RayCastSettings settings;
    settings.SetBackFaceMode(both_sides);
    JPH::AnyHitCollisionCollector<JPH::CastRayCollector> hit;
    const JPH::RayCast ray(vector_of(probe->ray.origin), vector_of(probe->ray.direction) * length_of(mesh, probe->ray));
    mesh.shape->CastRay(ray, settings, {}, hit);
    return hit.HadHit() ? 0 : INFINITY;
}

// The shape's axes are those of turn. As in Jolt's own character, GJK works on the shape's core, without its radius.
float cast(void *tree, const tree_probe &probe, const JPH::Shape &shape, Mat44 turn = Mat44::sIdentity()) {
    shape.SetEmbedded();
    JPH::ShapeCastSettings settings;
    settings.SetBackFaceMode(both_sides);
    settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> hit;
    const JPH::ShapeCast moving(&shape, Vec3::sOne(), turn.PostTranslated(vector_of(probe.ray.origin)),
                                vector_of(probe.ray.direction));
    JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(moving, settings, static_cast<Mesh *>(tree)->shape,
                                                        Vec3::sOne(), {}, Mat44::sIdentity(), {}, {}, hit);
    return hit.HadHit() ? hit.mHit.mFraction : INFINITY;
}

float sweep(void *tree, const tree_probe *probe) { return cast(tree, *probe, JPH::SphereShape(probe->radius)); }

float capsule_sweep(void *tree, const tree_probe *probe) {
    return cast(tree, *probe, JPH::CapsuleShape(BODY_HALF_AXIS, probe->radius));
}

float box_sweep(void *tree, const tree_probe &probe, Mat44 turn) {
    const Vec3 half_size(probe.radius, BODY_HALF_AXIS + probe.radius, probe.radius);
    return cast(tree, probe, JPH::BoxShape(half_size, BODY_SKIN), turn);
}

float aabb_sweep(void *tree, const tree_probe *probe) { return box_sweep(tree, *probe, Mat44::sIdentity()); }

float obb_sweep(void *tree, const tree_probe *probe) {
    const Vec3 ahead = Vec3(probe->ray.direction[0], 0, probe->ray.direction[2]).Normalized();
    return box_sweep(tree, *probe, place_of(ahead, Vec3::sAxisY(), Vec3::sZero()));
}

struct Contacts final : JPH::CollideShapeCollector {
    uint32_t count = 0;
    float deepest = 0;

    void AddHit(const JPH::CollideShapeResult &contact) override {
        count++;
        deepest = std::max(deepest, contact.mPenetrationDepth);
    }
};

// Jolt has no test for a yes or no alone: it finds the contact of each triangle that touches.
Contacts collide_capsule(void *tree, const tree_probe &probe) {
    const Vec3 along = vector_of(probe.ray.direction);
    const JPH::CapsuleShape capsule(along.Length() / 2, probe.radius);
    capsule.SetEmbedded();
    const Mat44 place = place_of_capsule(vector_of(probe.ray.origin), along);
    Contacts found;
    JPH::CollisionDispatch::sCollideShapeVsShape(&capsule, static_cast<Mesh *>(tree)->shape, Vec3::sOne(), Vec3::sOne(),
                                                 place, Mat44::sIdentity(), {}, {}, collide_settings(), found);
    return found;
}

float capsule(void *tree, const tree_probe *probe) { return static_cast<float>(collide_capsule(tree, *probe).count); }

float contacts(void *tree, const tree_probe *probe) {
    const Contacts found = collide_capsule(tree, *probe);
    return found.count > 0 ? found.deepest : INFINITY;
}

} // namespace

const tree_peer jolt_peer = {{"jolt", TREE_PEER, builds, nullptr},
                             1U << OF_TRIANGLES,
                             create,
                             destroy_peer<Mesh>,
                             {closest, any, capsule, sweep, nullptr, nullptr, contacts, nullptr, nullptr, sweep,
                              capsule_sweep, aabb_sweep, obb_sweep},
                             nullptr};
