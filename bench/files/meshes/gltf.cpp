// glTF 2, through tinygltf. A mesh takes its default pose: morphed by its weights, then placed by its skin or its node.
#include "files/meshes/soup.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <json.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>
#include <numeric>

namespace {

using namespace tinygltf;
using numbers = std::vector<double>;

constexpr size_t glb_header_size = 20, max_accessor_count = size_t(3) << 26;
constexpr int max_json_depth = 256;

std::vector<json_object *> items_of(json_object *object, const char *key) {
    json_object *const array = json_object_object_get(object, key);
    std::vector<json_object *> items(json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0);
    for (size_t i = 0; i < items.size(); i++)
        items[i] = json_object_array_get_idx(array, i);
    return items;
}

std::string text_of(json_object *value) { return value ? json_object_get_string(value) : ""; }

bool changes_geometry(const std::string &extension, bool is_required) {
    for (const char *known : {"KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_",
                              "EXT_lights_", "KHR_techniques_", "KHR_mesh_quantization", "KHR_draco_mesh_compression"})
        if (extension.rfind(known, 0) == 0) return false;
    return is_required || extension == "EXT_mesh_gpu_instancing";
}

// Refuses what tinygltf would pass over: another version, an extension, and the null that JavaScript writes for a NaN.
void check_json(std::string_view text) {
    const std::unique_ptr<json_tokener, void (*)(json_tokener *)> tokener(json_tokener_new_ex(max_json_depth),
                                                                          json_tokener_free);
    const std::unique_ptr<json_object, int (*)(json_object *)> root(
        json_tokener_parse_ex(tokener.get(), text.data(), int(std::min<size_t>(text.size(), INT32_MAX))),
        json_object_put);
    require(root != nullptr, "its JSON is not valid");
    for (const std::string list : {"extensionsRequired", "extensionsUsed"})
        for (json_object *name : items_of(root.get(), list.c_str()))
            if (changes_geometry(text_of(name), list == "extensionsRequired"))
                throw std::runtime_error("it uses the glTF extension " + text_of(name) +
                                         ", which is not read; export it without (gltfpack: neither -c nor -mi)");
    for (json_object *node : items_of(root.get(), "nodes"))
        for (const std::string key : {"matrix", "translation", "rotation", "scale", "weights"})
            for (json_object *value : items_of(node, key.c_str()))
                if (!json_object_is_type(value, json_type_double) && !json_object_is_type(value, json_type_int))
                    throw std::runtime_error("a node's " + key + " is not all numbers");
    json_object *const version = json_object_object_get(json_object_object_get(root.get(), "asset"), "version");
    require(text_of(version).rfind('2', 0) == 0, "it is not glTF 2; export it as that");
}

Model load(const char *path) {
    std::string bytes = read_file(path), error, warning;
    skip_byte_order_mark(bytes);
    require(bytes.size() <= UINT32_MAX, "it is larger than 4 GiB, which is the limit");
    const bool is_binary = bytes.size() >= glb_header_size && bytes.rfind("glTF", 0) == 0;
    check_json(std::string_view(bytes).substr(is_binary ? glb_header_size : 0));
    TinyGLTF loader;
    loader.SetImageLoader([](auto...) { return true; }, nullptr);
    Model model;
    const std::string folder = std::filesystem::path(path).parent_path().string();
    const auto size = unsigned(bytes.size());
    const bool loaded =
        is_binary ? loader.LoadBinaryFromMemory(&model, &error, &warning,
                                                reinterpret_cast<const unsigned char *>(bytes.data()), size, folder)
                  : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, folder);
    require(loaded, error.substr(0, error.find('\n')).c_str());
    return model;
}

template <class Type>
double load_as(const unsigned char *bytes, bool is_normalized) {
    Type value;
    memcpy(&value, bytes, sizeof value);
    return is_normalized ? std::max(-1.0, double(value) / std::numeric_limits<Type>::max()) : value;
}

double load_component(const unsigned char *bytes, int type, bool is_normalized) {
    if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return load_as<int8_t>(bytes, is_normalized);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return load_as<uint8_t>(bytes, is_normalized);
    if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return load_as<int16_t>(bytes, is_normalized);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return load_as<uint16_t>(bytes, is_normalized);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return load_as<uint32_t>(bytes, false);
    require(type == TINYGLTF_COMPONENT_TYPE_FLOAT, "an accessor has an unknown component type");
    return load_as<float>(bytes, false);
}

// Where some items of equal width lie, and what their components are.
struct packed_items {
    int view;
    size_t offset, count, width;
    int component_type;
    bool is_normalized;

    numbers read(const Model &model) const {
        const BufferView &range = model.bufferViews.at(size_t(view));
        const std::vector<unsigned char> &bytes = model.buffers.at(size_t(range.buffer)).data;
        const auto size = size_t(std::max(1, GetComponentSizeInBytes(uint32_t(component_type))));
        const size_t stride = range.byteStride ? range.byteStride : size * width;
        require(count > 0 && count <= max_accessor_count && std::max(offset, range.byteOffset) <= bytes.size() &&
                    range.byteOffset + offset + (count - 1) * stride + size * width <= bytes.size(),
                "an accessor reaches past its buffer");
        numbers values(count * width);
        for (size_t i = 0; i < values.size(); i++)
            values[i] = load_component(&bytes[range.byteOffset + offset + i / width * stride + i % width * size],
                                       component_type, is_normalized);
        return values;
    }
};

size_t as_index(double value) {
    require(value >= 0 && value <= UINT32_MAX, "an index in it is out of range");
    return size_t(value);
}

// An accessor without a view starts as zeros. A sparse one then replaces some of its items.
numbers read_accessor(const Model &model, int index, size_t width) {
    const Accessor &accessor = model.accessors.at(size_t(index));
    const auto &sparse = accessor.sparse;
    require(size_t(GetNumComponentsInType(uint32_t(accessor.type))) == width && accessor.count <= max_accessor_count,
            "an accessor has the wrong type, or too many items");
    const auto read = [&](int view, size_t offset, size_t count) {
        return packed_items{view, offset, count, width, accessor.componentType, accessor.normalized}.read(model);
    };
    numbers values = accessor.bufferView < 0 ? numbers(accessor.count * width)
                                             : read(accessor.bufferView, accessor.byteOffset, accessor.count);
    if (!sparse.isSparse) return values;
    const auto count = size_t(sparse.count);
    const numbers places =
        packed_items{
            sparse.indices.bufferView, size_t(sparse.indices.byteOffset), count, 1, sparse.indices.componentType, false}
            .read(model);
    const numbers replacements = read(sparse.values.bufferView, size_t(sparse.values.byteOffset), count);
    for (size_t i = 0; i < replacements.size(); i++)
        values.at(as_index(places[i / width]) * width + i % width) = replacements[i];
    return values;
}

glm::dmat4 local_transform(const Node &node) {
    const auto vector = [](const numbers &v) { return glm::dvec3(v.at(0), v.at(1), v.at(2)); };
    require(node.matrix.empty() || node.matrix.size() == 16, "a node's matrix must have 16 numbers");
    glm::dmat4 transform = node.matrix.empty() ? glm::dmat4(1) : glm::make_mat4(node.matrix.data());
    if (!node.translation.empty()) transform = glm::translate(transform, vector(node.translation));
    if (!node.rotation.empty()) transform *= glm::mat4_cast(glm::dquat(node.rotation.at(3), vector(node.rotation)));
    if (!node.scale.empty()) transform = glm::scale(transform, vector(node.scale));
    return transform;
}

// These nodes and all below them, each before its children.
std::vector<size_t> descend(const Model &model, const std::vector<int> &roots) {
    std::vector<size_t> order, waiting(roots.rbegin(), roots.rend());
    std::vector<bool> is_reached(model.nodes.size());
    while (!waiting.empty()) {
        const size_t index = order.emplace_back(waiting.back());
        waiting.pop_back();
        require(!is_reached.at(index), "a node has two parents, or is its own ancestor");
        is_reached[index] = true;
        waiting.insert(waiting.end(), model.nodes[index].children.rbegin(), model.nodes[index].children.rend());
    }
    return order;
}

std::vector<int> find_roots(const Model &model) {
    std::vector<int> roots(model.nodes.size());
    std::iota(roots.begin(), roots.end(), 0);
    for (const Node &node : model.nodes)
        for (const int child : node.children)
            roots.at(size_t(child)) = -1;
    roots.erase(std::remove(roots.begin(), roots.end(), -1), roots.end());
    return roots;
}

std::vector<glm::dmat4> global_transforms(const Model &model) {
    std::vector<glm::dmat4> transforms(model.nodes.size(), glm::dmat4(1));
    for (const size_t index : descend(model, find_roots(model))) {
        transforms[index] *= local_transform(model.nodes[index]);
        for (const int child : model.nodes[index].children)
            transforms[size_t(child)] = transforms[index];
    }
    return transforms;
}

numbers morphed_positions(const Model &model, const Primitive &primitive, const numbers &weights) {
    numbers positions = read_accessor(model, primitive.attributes.at("POSITION"), 3);
    for (size_t k = 0; k < weights.size() && k < primitive.targets.size(); k++) {
        if (weights[k] == 0 || !primitive.targets[k].count("POSITION")) continue;
        const numbers moves = read_accessor(model, primitive.targets[k].at("POSITION"), 3);
        for (size_t i = 0; i < positions.size(); i++)
            positions[i] += weights[k] * moves.at(i);
    }
    return positions;
}

// For each vertex, the weighted sum of where its joints take it. w is the sum of the weights.
std::vector<glm::dvec4> apply_skin(const Model &model, const Primitive &primitive, const Skin &skin,
                                   const std::vector<glm::dmat4> &transforms, const numbers &positions) {
    const numbers binds = skin.inverseBindMatrices < 0 ? numbers() : read_accessor(model, skin.inverseBindMatrices, 16);
    require(binds.empty() || binds.size() >= 16 * skin.joints.size(), "a skin has too few inverse bind matrices");
    std::vector<glm::dmat4> joints;
    for (size_t k = 0; k < skin.joints.size(); k++)
        joints.push_back(transforms.at(size_t(skin.joints[k])) *
                         (binds.empty() ? glm::dmat4(1) : glm::make_mat4(&binds[16 * k])));
    std::vector<glm::dvec4> sums(positions.size() / 3, glm::dvec4(0));
    for (int set = 0; primitive.attributes.count("JOINTS_" + std::to_string(set)); set++) {
        const numbers indices = read_accessor(model, primitive.attributes.at("JOINTS_" + std::to_string(set)), 4);
        const numbers weights = read_accessor(model, primitive.attributes.at("WEIGHTS_" + std::to_string(set)), 4);
        for (size_t i = 0; i < 4 * sums.size(); i++)
            if (weights.at(i) != 0)
                sums[i / 4] += joints.at(as_index(indices.at(i))) *
                               glm::dvec4(glm::make_vec3(&positions[i / 4 * 3]), 1) * weights[i];
    }
    return sums;
}

void add_faces(const Model &model, const Primitive &primitive, polygon_soup &soup) {
    numbers indices(soup.points.size());
    std::iota(indices.begin(), indices.end(), 0);
    if (primitive.indices >= 0) indices = read_accessor(model, primitive.indices, 1);
    std::for_each(indices.begin(), indices.end(), as_index);
    const auto at = [&](size_t i) { return int64_t(indices[i]); };
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP) soup.add_strip(indices.data(), indices.size());
    for (size_t i = 2; primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN && i < indices.size(); i++)
        soup.add_triangle(at(0), at(i - 1), at(i));
    for (size_t i = 2; primitive.mode == TINYGLTF_MODE_TRIANGLES && i < indices.size(); i += 3)
        soup.add_triangle(at(i - 2), at(i - 1), at(i));
}

// A skinned node's own transform is ignored, except for a vertex that no joint holds.
void add_node(const Model &model, size_t index, const std::vector<glm::dmat4> &transforms, mesh_builder *out) {
    const Node &node = model.nodes[index];
    const Mesh &mesh = model.meshes.at(size_t(node.mesh));
    for (const Primitive &primitive : mesh.primitives) {
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.count("POSITION")) continue;
        const numbers positions =
            morphed_positions(model, primitive, node.weights.empty() ? mesh.weights : node.weights);
        std::vector<glm::dvec4> skinned;
        if (node.skin >= 0)
            skinned = apply_skin(model, primitive, model.skins.at(size_t(node.skin)), transforms, positions);
        polygon_soup soup;
        for (size_t i = 0; i < positions.size() / 3; i++) {
            const glm::dvec4 point = node.skin >= 0 && skinned[i].w != 0
                                         ? skinned[i] / skinned[i].w
                                         : transforms[index] * glm::dvec4(glm::make_vec3(&positions[3 * i]), 1);
            soup.points.push_back({float(point.x), float(point.y), float(point.z)});
        }
        add_faces(model, primitive, soup);
        soup.pour_into(out);
    }
}

} // namespace

bool mesh_read_gltf(const char *path, mesh_builder *out, failure *why) {
    return catch_failure(why, [&] {
        const Model model = load(path);
        const std::vector<glm::dmat4> transforms = global_transforms(model);
        const auto scene = size_t(std::max(0, model.defaultScene));
        for (const size_t index :
             descend(model, model.scenes.empty() ? find_roots(model) : model.scenes.at(scene).nodes))
            if (model.nodes[index].mesh >= 0) add_node(model, index, transforms, out);
    });
}
