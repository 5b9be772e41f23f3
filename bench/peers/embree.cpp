// Embree 3 or 4 on one thread. With single rays: as it is by default; in its robust mode, which lets no ray through a
// mesh; and with its quickest build, whose rays are slower. And with packets of 16 rays.
#include "peers/peers.h"

#if BENCH_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <algorithm>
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

// The second value says whether Embree is told that the rays of a packet are coherent.
constexpr peer_setting packet_settings[] = {{"medium quality", {RTC_BUILD_QUALITY_MEDIUM, 0}},
                                            {"medium quality, coherent", {RTC_BUILD_QUALITY_MEDIUM, 1}},
                                            {"high quality", {RTC_BUILD_QUALITY_HIGH, 0}},
                                            {"high quality, coherent", {RTC_BUILD_QUALITY_HIGH, 1}},
                                            {}};

void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

// The input's own mesh goes straight into the scene, which spares its rays a transform.
RTCScene start_scene(const tree_input &input, RTCSceneFlags flags, RTCBuildQuality quality) {
    RTCScene scene = rtcNewScene(device());
    rtcSetSceneFlags(scene, flags);
    rtcSetSceneBuildQuality(scene, quality);
    if (input.count == 0) return scene;
    RTCGeometry geometry = geometry_of(input);
    rtcSetGeometryBuildQuality(geometry, quality);
    attach(scene, geometry);
    return scene;
}

struct Tree {
    RTCScene scene;
    bool is_coherent;
};

template <RTCSceneFlags Flags>
void *create(const tree_input *input, const peer_setting *setting) {
    const auto quality = static_cast<RTCBuildQuality>(setting->values[0]);
    RTCScene scene = start_scene(*input, Flags, quality);
    if (input->prop) {
        RTCScene prop = start_scene(*input->prop, Flags, quality);
        rtcCommitScene(prop);
        for (uint32_t i = 0; i < input->place_count; i++) {
            RTCGeometry instance = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_INSTANCE);
            rtcSetGeometryInstancedScene(instance, prop);
            rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &input->places[i]);
            attach(scene, instance);
        }
        rtcReleaseScene(prop);
    }
    rtcCommitScene(scene);
    return new Tree{scene, setting->values[1] != 0};
}

void destroy(void *tree) {
    rtcReleaseScene(static_cast<Tree *>(tree)->scene);
    delete static_cast<Tree *>(tree);
}

RTCRay ray_of(const carom_ray &ray) {
    const float *const from = ray.origin, *const along = ray.direction;
    return {from[0], from[1], from[2], 0, along[0], along[1], along[2], 0, ray.max_t, UINT32_MAX, 0, 0};
}

// Calls rtcIntersect1 or rtcOccluded1, which in version 3 need a context.
template <typename Function, typename Query>
void trace(Function function, void *tree, Query &query) {
#if BENCH_EMBREE == 3
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    function(static_cast<Tree *>(tree)->scene, &context, &query);
#else
    function(static_cast<Tree *>(tree)->scene, &query, nullptr);
#endif
}

float closest(void *tree, const tree_probe *probe) {
    RTCRayHit query;
    query.ray = ray_of(probe->ray);
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    trace(rtcIntersect1, tree, query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? INFINITY : query.ray.tfar;
}

float any(void *tree, const tree_probe *probe) {
    RTCRay ray = ray_of(probe->ray);
    trace(rtcOccluded1, tree, ray);
    return ray.tfar < 0 ? 0 : INFINITY;
}

void trace_packet(const Tree &tree, bool is_closest, const int *valid, RTCRayHit16 &packet) {
#if BENCH_EMBREE == 3
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    if (tree.is_coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    if (is_closest)
        rtcIntersect16(valid, tree.scene, &context, &packet);
    else
        rtcOccluded16(valid, tree.scene, &context, &packet.ray);
#else
    RTCIntersectArguments intersect;
    RTCOccludedArguments occluded;
    rtcInitIntersectArguments(&intersect);
    rtcInitOccludedArguments(&occluded);
    if (tree.is_coherent) intersect.flags = occluded.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    if (is_closest)
        rtcIntersect16(valid, tree.scene, &packet, &intersect);
    else
        rtcOccluded16(valid, tree.scene, &packet.ray, &occluded);
#endif
}

void ask_packets(void *tree, const tree_batch *batch, float *answers) {
    constexpr uint32_t width = 16;
    const bool is_closest = batch->question == ASK_CLOSEST;
    RTCRayHit16 packet{};
    RTCRay16 &rays = packet.ray;
    std::fill_n(rays.mask, width, UINT32_MAX);
    for (uint32_t first = 0; first < batch->count; first += width) {
        const uint32_t count = std::min(width, batch->count - first);
        alignas(64) int valid[width] = {};
        for (uint32_t i = 0; i < count; i++) {
            const carom_ray &ray = batch->rays[first + i];
            valid[i] = -1;
            rays.org_x[i] = ray.origin[0];
            rays.org_y[i] = ray.origin[1];
            rays.org_z[i] = ray.origin[2];
            rays.dir_x[i] = ray.direction[0];
            rays.dir_y[i] = ray.direction[1];
            rays.dir_z[i] = ray.direction[2];
            rays.tfar[i] = ray.max_t;
            packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        }
        trace_packet(*static_cast<Tree *>(tree), is_closest, valid, packet);
        for (uint32_t i = 0; answers && i < count; i++) {
            const bool is_hit = is_closest ? packet.hit.geomID[i] != RTC_INVALID_GEOMETRY_ID : rays.tfar[i] < 0;
            answers[first + i] = is_hit ? std::max(rays.tfar[i], 0.0F) : INFINITY;
        }
    }
}

template <RTCSceneFlags Flags>
constexpr tree_peer embree(const char *name, const peer_setting *builds, uint32_t contents,
                           tree_batch_asker *ask_batch = nullptr) noexcept {
    return {{name, TREE_PEER, builds, nullptr}, contents, create<Flags>, destroy, {closest, any}, ask_batch};
}

constexpr uint32_t meshes = 1U << OF_TRIANGLES | 1U << OF_PROPS | RIVALS_BATCHES;

} // namespace

const tree_peer embree_peer = embree<RTC_SCENE_FLAG_NONE>("embree", good_builds, meshes | 1U << OF_SPHERES);
const tree_peer embree_robust_peer = embree<RTC_SCENE_FLAG_ROBUST>("embree-robust", good_builds, meshes);
const tree_peer embree_low_peer = embree<RTC_SCENE_FLAG_NONE>("embree-low", quick_build, 1U << OF_TRIANGLES);
const tree_peer embree_packet_peer = embree<RTC_SCENE_FLAG_NONE>("embree-16", packet_settings, meshes, ask_packets);
