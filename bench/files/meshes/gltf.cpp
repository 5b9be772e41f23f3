// A glTF's meshes in their default pose: morphed by their weights, then placed by their skins or their nodes.
#include "files/meshes/gltf_file.hpp"
#include "files/meshes/soup.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <numeric>

namespace {

using namespace tinygltf;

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

numbers morphed_positions(const primitive_data &data, const numbers &weights) {
    const auto &targets = data.primitive.targets;
    numbers positions = data.attribute("POSITION", 3);
    for (size_t k = 0; k < weights.size() && k < targets.size(); k++) {
        if (weights[k] == 0 || !targets[k].count("POSITION")) continue;
        const numbers moves = read_accessor(data.model, targets[k].at("POSITION"), 3);
        for (size_t i = 0; i < positions.size(); i++)
            positions[i] += weights[k] * moves.at(i);
    }
    return positions;
}

// For each vertex, the weighted sum of where its joints take it. w is the sum of the weights.
std::vector<glm::dvec4> apply_skin(const primitive_data &data, const Skin &skin,
                                   const std::vector<glm::dmat4> &transforms, const numbers &positions) {
    const numbers binds =
        skin.inverseBindMatrices < 0 ? numbers() : read_accessor(data.model, skin.inverseBindMatrices, 16);
    require(binds.empty() || binds.size() >= 16 * skin.joints.size(), "a skin has too few inverse bind matrices");
    std::vector<glm::dmat4> joints;
    for (size_t k = 0; k < skin.joints.size(); k++)
        joints.push_back(transforms.at(size_t(skin.joints[k])) *
                         (binds.empty() ? glm::dmat4(1) : glm::make_mat4(&binds[16 * k])));
    std::vector<glm::dvec4> sums(positions.size() / 3, glm::dvec4(0));
    for (int set = 0; data.primitive.attributes.count("JOINTS_" + std::to_string(set)); set++) {
        const numbers indices = data.attribute("JOINTS_" + std::to_string(set), 4);
        const numbers weights = data.attribute("WEIGHTS_" + std::to_string(set), 4);
        for (size_t i = 0; i < 4 * sums.size(); i++)
            if (weights.at(i) != 0)
                sums[i / 4] += joints.at(as_index(indices.at(i))) *
                               glm::dvec4(glm::make_vec3(&positions[i / 4 * 3]), 1) * weights[i];
    }
    return sums;
}

void add_faces(const primitive_data &data, polygon_soup &soup) {
    const numbers indices = data.indices(soup.points.size());
    std::for_each(indices.begin(), indices.end(), as_index);
    const auto at = [&](size_t i) { return int64_t(indices[i]); };
    if (data.mode() == TINYGLTF_MODE_TRIANGLE_STRIP) soup.add_strip(indices.data(), indices.size());
    for (size_t i = 2; data.mode() == TINYGLTF_MODE_TRIANGLE_FAN && i < indices.size(); i++)
        soup.add_triangle(at(0), at(i - 1), at(i));
    for (size_t i = 2; data.mode() == TINYGLTF_MODE_TRIANGLES && i < indices.size(); i += 3)
        soup.add_triangle(at(i - 2), at(i - 1), at(i));
}

// A skinned node's own transform is ignored, except for a vertex that no joint holds.
void add_node(const Model &model, size_t index, const std::vector<glm::dmat4> &transforms, mesh_builder *out) {
    const Node &node = model.nodes[index];
    const Mesh &mesh = model.meshes.at(size_t(node.mesh));
    for (const Primitive &primitive : mesh.primitives) {
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.count("POSITION")) continue;
        const primitive_data data(model, primitive);
        const numbers positions = morphed_positions(data, node.weights.empty() ? mesh.weights : node.weights);
        std::vector<glm::dvec4> skinned;
        if (node.skin >= 0) skinned = apply_skin(data, model.skins.at(size_t(node.skin)), transforms, positions);
        polygon_soup soup;
        for (size_t i = 0; i < positions.size() / 3; i++) {
            const glm::dvec4 point = node.skin >= 0 && skinned[i].w != 0
                                         ? skinned[i] / skinned[i].w
                                         : transforms[index] * glm::dvec4(glm::make_vec3(&positions[3 * i]), 1);
            soup.points.push_back({float(point.x), float(point.y), float(point.z)});
        }
        add_faces(data, soup);
        soup.pour_into(out);
    }
}

} // namespace

bool mesh_read_gltf(const char *path, mesh_builder *out, failure *why) {
    return catch_failure(why, [&] {
        const Model model = load_gltf(path);
        const std::vector<glm::dmat4> transforms = global_transforms(model);
        const auto scene = size_t(std::max(0, model.defaultScene));
        for (const size_t index :
             descend(model, model.scenes.empty() ? find_roots(model) : model.scenes.at(scene).nodes))
            if (model.nodes[index].mesh >= 0) add_node(model, index, transforms, out);
    });
}
