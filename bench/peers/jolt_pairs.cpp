// Jolt's CollideShape for one pair of convex shapes, through CollisionDispatch. The shapes and their transforms are
// made beforehand, as bodies would hold them. Jolt has no segments.
#include "peers/jolt.hpp"

#include <Jolt/Physics/Collision/Shape/TriangleShape.h>

#include <cmath>

namespace {

// With a convex radius, which is Jolt's default, a box has round edges and a shallow contact needs no EPA.
constexpr peer_setting boxes[] = {{"convex radius 0.05", {0.05F}}, {"no convex radius", {0}}, {}};

struct Body {
    Mat44 place;
    JPH::ShapeRefC shape;
};

Body body_of(const carom_geometry &shape, float convex_radius) {
    switch (shape.shape) {
    case CAROM_SHAPE_SPHERE: {
        const carom_sphere &sphere = shape.as.sphere;
        return {Mat44::sTranslation(Vec3(sphere.x, sphere.y, sphere.z)), new JPH::SphereShape(sphere.radius)};
    }
    case CAROM_SHAPE_CAPSULE: {
        const Vec3 start = vector_of(shape.as.capsule.a), along = vector_of(shape.as.capsule.b) - start;
        return {place_of_capsule(start, along), new JPH::CapsuleShape(along.Length() / 2, shape.as.capsule.radius)};
    }
    case CAROM_SHAPE_AABB: {
        const Vec3 low = vector_of(shape.as.aabb.min), high = vector_of(shape.as.aabb.max);
        return {Mat44::sTranslation((low + high) / 2), new JPH::BoxShape((high - low) / 2, convex_radius)};
    }
    case CAROM_SHAPE_OBB: {
        const carom_obb &box = shape.as.obb;
        return {place_of(vector_of(box.axes[0]), vector_of(box.axes[1]), vector_of(box.center)),
                new JPH::BoxShape(vector_of(box.half_size), convex_radius)};
    }
    default: {
        const carom_triangle &t = shape.as.triangle;
        const Vec3 a = vector_of(t.a), b = vector_of(t.b), c = vector_of(t.c), center = (a + b + c) / 3;
        return {Mat44::sTranslation(center), new JPH::TriangleShape(a - center, b - center, c - center)};
    }
    }
}

// Jolt's own routines take a triangle second, so a pair that starts with one is handed over the other way round.
struct Pairs {
    std::vector<Body> first, second;
    bool swapped;
};

void *create(const carom_geometry *a, const carom_geometry *b, uint32_t count, const peer_setting *setting) {
    if (!register_types()) return nullptr;
    auto *const pairs = new Pairs{{}, {}, a->shape == CAROM_SHAPE_TRIANGLE};
    pairs->first.reserve(count);
    pairs->second.reserve(count);
    for (uint32_t i = 0; i < count; i++) {
        pairs->first.push_back(body_of(pairs->swapped ? b[i] : a[i], setting->values[0]));
        pairs->second.push_back(body_of(pairs->swapped ? a[i] : b[i], setting->values[0]));
    }
    return pairs;
}

struct Separation final : JPH::CollideShapeCollector {
    carom_separation *out = nullptr;
    bool swapped = false;

    void AddHit(const JPH::CollideShapeResult &contact) override {
        const Vec3 normal = (swapped ? -contact.mPenetrationAxis : contact.mPenetrationAxis).Normalized();
        const Vec3 point = swapped ? contact.mContactPointOn2 : contact.mContactPointOn1;
        *out = {-contact.mPenetrationDepth,
                {normal.GetX(), normal.GetY(), normal.GetZ()},
                {point.GetX(), point.GetY(), point.GetZ()}};
    }
};

void separate(void *state, carom_separation *out) {
    const Pairs &pairs = *static_cast<Pairs *>(state);
    const JPH::CollideShapeSettings settings = collide_settings();
    Separation found;
    found.swapped = pairs.swapped;
    for (size_t i = 0; i < pairs.first.size(); i++) {
        const Body &first = pairs.first[i], &second = pairs.second[i];
        found.out = &out[i];
        out[i].distance = INFINITY;
        JPH::CollisionDispatch::sCollideShapeVsShape(first.shape, second.shape, Vec3::sOne(), Vec3::sOne(), first.place,
                                                     second.place, {}, {}, settings, found);
    }
}

} // namespace

const separation_peer jolt_pair_peer = {
    {"jolt", SEPARATION_PEER, boxes, nullptr}, ~(1U << CAROM_SHAPE_SEGMENT), create, destroy_peer<Pairs>, separate};
