// Embree 3 or 4 with single rays, on one thread: as it is by default; in its robust mode, which lets no ray through a
// mesh; and with its quickest build, whose rays are slower.
#include "peers/peers.h"

#if BENCH_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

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

constexpr peer_setting good_builds[] = {
    {"medium quality", {RTC_BUILD_QUALITY_MEDIUM}}, {"high quality", {RTC_BUILD_QUALITY_HIGH}}, {}};
constexpr peer_setting quick_build[] = {{"low quality", {RTC_BUILD_QUALITY_LOW}}, {}};

template <RTCSceneFlags Flags>
void *create(const tree_input *input, const peer_setting *setting) {
    const auto quality = static_cast<RTCBuildQuality>(setting->values[0]);
    RTCScene scene = rtcNewScene(device());
    rtcSetSceneFlags(scene, Flags);
    rtcSetSceneBuildQuality(scene, quality);
    RTCGeometry geometry = geometry_of(*input);
    rtcSetGeometryBuildQuality(geometry, quality);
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

// Calls rtcIntersect1 or rtcOccluded1, which in version 3 need a context.
template <typename Function, typename Query>
void trace(Function function, void *scene, Query &query) {
#if BENCH_EMBREE == 3
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    function(static_cast<RTCScene>(scene), &context, &query);
#else
    function(static_cast<RTCScene>(scene), &query, nullptr);
#endif
}

float closest(void *scene, const tree_probe *probe) {
    RTCRayHit query;
    query.ray = ray_of(probe->ray);
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    trace(rtcIntersect1, scene, query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? INFINITY : query.ray.tfar;
}

float any(void *scene, const tree_probe *probe) {
    RTCRay ray = ray_of(probe->ray);
    trace(rtcOccluded1, scene, ray);
    return ray.tfar < 0 ? 0 : INFINITY;
}

template <RTCSceneFlags Flags>
constexpr tree_peer embree(const char *name, const peer_setting *builds, uint32_t contents) noexcept {
    return {{name, TREE_PEER, builds, nullptr}, contents, create<Flags>, destroy, {closest, any}};
}

} // namespace

const tree_peer embree_peer = embree<RTC_SCENE_FLAG_NONE>("embree", good_builds, 1U << OF_TRIANGLES | 1U << OF_SPHERES);
const tree_peer embree_robust_peer = embree<RTC_SCENE_FLAG_ROBUST>("embree-robust", good_builds, 1U << OF_TRIANGLES);
const tree_peer embree_low_peer = embree<RTC_SCENE_FLAG_NONE>("embree-low", quick_build, 1U << OF_TRIANGLES);
