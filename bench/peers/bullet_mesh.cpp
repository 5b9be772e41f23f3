// Bullet's btBvhTriangleMeshShape, with no margin around the triangles.
#include "peers/adapter.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

#include <cmath>

namespace {

btVector3 vector_of(const float *xyz) { return {xyz[0], xyz[1], xyz[2]}; }

btStridingMeshInterface *add_mesh(btTriangleIndexVertexArray &arrays, const tree_input &input) {
    btIndexedMesh mesh;
    mesh.m_numTriangles = static_cast<int>(input.count);
    mesh.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(input.indices);
    mesh.m_triangleIndexStride = 3 * sizeof(uint32_t);
    mesh.m_numVertices = static_cast<int>(input.vertex_count);
    mesh.m_vertexBase = reinterpret_cast<const unsigned char *>(input.vertices);
    mesh.m_vertexStride = 3 * sizeof(float);
    arrays.addIndexedMesh(mesh);
    return &arrays;
}

constexpr peer_setting nodes[] = {{"quantised nodes", {1}}, {"float nodes", {0}}, {}};

// A quantised node has 21 bits for its triangle.
struct Mesh {
    btTriangleIndexVertexArray arrays;
    btBvhTriangleMeshShape shape;
    btCollisionObject object;

    Mesh(const tree_input &input, bool quantised)
        : shape(add_mesh(arrays, input), quantised && input.count < 1U << 21) {
        shape.setMargin(0);
        object.setCollisionShape(&shape);
    }
};

// Runs GJK on each triangle, with no contact manifold and no depth: the least that Bullet needs for a yes or no. It has
// no result where the capsule's axis goes through the triangle.
struct CapsuleCallback final : btTriangleCallback {
    const btCapsuleShape *capsule = nullptr;
    btGjkPairDetector::ClosestPointInput input;
    uint32_t found = 0;

    void processTriangle(btVector3 *corners, int /*part*/, int /*index*/) override {
        btTriangleShape triangle(corners[0], corners[1], corners[2]);
        triangle.setMargin(0);
        btVoronoiSimplexSolver simplex;
        btGjkPairDetector detector(capsule, &triangle, &simplex, nullptr);
        btPointCollector closest;
        detector.getClosestPoints(input, closest, nullptr);
        found += !closest.m_hasResult || closest.m_distance <= 0;
    }
};

float capsule(void *mesh, const tree_probe *probe) {
    const btVector3 along = vector_of(probe->ray.direction), from = vector_of(probe->ray.origin);
    const btCapsuleShape shape(probe->radius, along.length());
    CapsuleCallback callback;
    callback.capsule = &shape;
    callback.input.m_transformA = btTransform(shortestArcQuat({0, 1, 0}, along.normalized()), from + along / 2);
    callback.input.m_transformB.setIdentity();
    btVector3 min = from, max = from;
    min.setMin(from + along);
    max.setMax(from + along);
    const btVector3 reach(probe->radius, probe->radius, probe->radius);
    static_cast<Mesh *>(mesh)->shape.processAllTriangles(&callback, min - reach, max + reach);
    return static_cast<float>(callback.found);
}

float sweep(void *tree, const tree_probe *probe) {
    Mesh &mesh = *static_cast<Mesh *>(tree);
    const btVector3 from = vector_of(probe->ray.origin), to = from + vector_of(probe->ray.direction);
    const btSphereShape sphere(probe->radius);
    const btQuaternion &upright = btQuaternion::getIdentity();
    btCollisionWorld::ClosestConvexResultCallback result(from, to);
    btCollisionWorld::objectQuerySingle(&sphere, btTransform(upright, from), btTransform(upright, to), &mesh.object,
                                        &mesh.shape, btTransform::getIdentity(), result, 0);
    return result.hasHit() ? result.m_closestHitFraction : INFINITY;
}

void *create(const tree_input *input, const peer_setting *setting) { return new Mesh(*input, setting->values[0] != 0); }

} // namespace

const tree_peer bullet_mesh_peer = {{"bullet", TREE_PEER, nodes, nullptr},
                                    1U << OF_TRIANGLES,
                                    create,
                                    destroy_peer<Mesh>,
                                    {nullptr, nullptr, capsule, sweep},
                                    nullptr};
