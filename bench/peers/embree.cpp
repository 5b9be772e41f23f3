// Embree 3 with single rays, on one thread: as it is by default, and in its robust mode, which lets no ray through a
// mesh.
#include "peers/tree_peers.h"

#include <embree3/rtcore.h>

#include <cmath>
#include <memory>

namespace {

RTCDevice device() {
    static const std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> only(rtcNewDevice("threads=1"), rtcReleaseDevice);
    return only.get();
}

RTCGeometry geometry_of(const tree_input &input) {
    if (input.content == OF_SPHERES) {
        RTCGeometry spheres = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_SPHERE_POINT);
        rtcSetSharedGeometryBuffer(spheres, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, input.vertices, 0,
                                   4 * sizeof(float), input.count);
        return spheres;
    }
    RTCGeometry mesh = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, input.vertices, 0, 3 * sizeof(float),
                               input.vertex_count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, input.indices, 0, 3 * sizeof(uint32_t),
                               input.count);
    return mesh;
}

template <RTCSceneFlags Flags>
void *create(const tree_input *input) {
    RTCScene scene = rtcNewScene(device());
    rtcSetSceneFlags(scene, Flags);
    RTCGeometry geometry = geometry_of(*input);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

void destroy(void *scene) { rtcReleaseScene(static_cast<RTCScene>(scene)); }

RTCRay ray_of(const carom_ray &ray) {
    const float *const from = ray.origin, *const along = ray.direction;
    return {from[0], from[1], from[2], 0, along[0], along[1], along[2], 0, ray.max_t, UINT32_MAX, 0, 0};
}

float closest(void *scene, const tree_probe *probe) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    RTCRayHit query;
    query.ray = ray_of(probe->ray);
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(static_cast<RTCScene>(scene), &context, &query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? INFINITY : query.ray.tfar;
}

float any(void *scene, const tree_probe *probe) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    RTCRay ray = ray_of(probe->ray);
    rtcOccluded1(static_cast<RTCScene>(scene), &context, &ray);
    return ray.tfar < 0 ? 0 : INFINITY;
}

} // namespace

const tree_peer embree_peer = {
    "embree", 1U << OF_TRIANGLES | 1U << OF_SPHERES, create<RTC_SCENE_FLAG_NONE>, destroy, {closest, any}};
const tree_peer embree_robust_peer = {
    "embree-robust", 1U << OF_TRIANGLES, create<RTC_SCENE_FLAG_ROBUST>, destroy, {closest, any}};
