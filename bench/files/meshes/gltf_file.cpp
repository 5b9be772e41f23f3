#include "files/meshes/gltf_file.hpp"

#include "files/meshes/soup.hpp"

#include <draco/compression/decode.h>
#include <json.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <numeric>

using namespace tinygltf;

namespace {

constexpr char draco_extension[] = "KHR_draco_mesh_compression";
constexpr size_t max_accessor_count = size_t(3) << 26;
constexpr int max_json_depth = 256;

// The start of a .glb file. The JSON follows it, and then the chunk of binary data.
struct glb_header {
    uint32_t magic, version, file_size, json_size, json_type;
};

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
                              "EXT_lights_", "KHR_techniques_", "KHR_mesh_quantization", draco_extension})
        if (extension.rfind(known, 0) == 0) return false;
    return is_required || extension == "EXT_mesh_gpu_instancing";
}

// Refuses what tinygltf would pass over: another version, an extension, and the null that JavaScript writes for a NaN.
void check_json(json_object *root) {
    for (const std::string list : {"extensionsRequired", "extensionsUsed"})
        for (json_object *name : items_of(root, list.c_str()))
            if (changes_geometry(text_of(name), list == "extensionsRequired"))
                throw std::runtime_error("it uses the glTF extension " + text_of(name) +
                                         ", which is not read; export it without (gltfpack: neither -c nor -mi)");
    for (json_object *node : items_of(root, "nodes"))
        for (const std::string key : {"matrix", "translation", "rotation", "scale", "weights"})
            for (json_object *value : items_of(node, key.c_str()))
                if (!json_object_is_type(value, json_type_double) && !json_object_is_type(value, json_type_int))
                    throw std::runtime_error("a node's " + key + " is not all numbers");
    json_object *const version = json_object_object_get(json_object_object_get(root, "asset"), "version");
    require(text_of(version).rfind('2', 0) == 0, "it is not glTF 2; export it as that");
}

// The JSON for tinygltf, without what it should not read. It would refuse a compressed primitive's indices, which have
// no buffer view. Its own use of Draco is not built, as that trusts the file and passes over a failure to decompress.
std::string geometry_json(std::string_view text) {
    const std::unique_ptr<json_tokener, void (*)(json_tokener *)> tokener(json_tokener_new_ex(max_json_depth),
                                                                          json_tokener_free);
    const std::unique_ptr<json_object, int (*)(json_object *)> root(
        json_tokener_parse_ex(tokener.get(), text.data(), int(text.size())), json_object_put);
    require(root != nullptr, "its JSON is not valid");
    check_json(root.get());
    for (const char *key : {"images", "textures", "materials", "animations"})
        json_object_object_del(root.get(), key);
    for (json_object *mesh : items_of(root.get(), "meshes"))
        for (json_object *primitive : items_of(mesh, "primitives")) {
            json_object *const extensions = json_object_object_get(primitive, "extensions");
            if (json_object_is_type(json_object_object_get(extensions, draco_extension), json_type_object))
                json_object_object_del(primitive, "indices");
        }
    const char *const json = json_object_to_json_string_ext(root.get(), JSON_C_TO_STRING_NOSLASHESCAPE);
    if (!json) throw std::bad_alloc();
    return json;
}

// Replaces the JSON of a .glb file with its geometry_json.
void rewrite_glb(std::string &bytes) {
    glb_header header;
    memcpy(&header, bytes.data(), sizeof header);
    require(header.version == 2, "it is not glTF 2; export it as that");
    require(header.file_size <= bytes.size() && sizeof header + header.json_size <= header.file_size,
            "it is cut short");
    bytes.resize(header.file_size);
    std::string json = geometry_json(std::string_view(bytes).substr(sizeof header, header.json_size));
    json.resize((json.size() + 3) / 4 * 4, ' ');
    bytes.replace(sizeof header, header.json_size, json);
    header.file_size = uint32_t(bytes.size());
    header.json_size = uint32_t(json.size());
    memcpy(bytes.data(), &header, sizeof header);
    bytes.append(8, '\0'); // tinygltf 2.7 lets the binary chunk overrun the file by the size of its head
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

} // namespace

Model load_gltf(const char *path) {
    std::string bytes = read_file(path), error, warning;
    skip_byte_order_mark(bytes);
    require(bytes.size() < INT32_MAX, "it is larger than 2 GiB, which is the limit");
    const bool is_binary = bytes.size() >= sizeof(glb_header) && bytes.rfind("glTF", 0) == 0;
    if (is_binary)
        rewrite_glb(bytes);
    else
        bytes = geometry_json(bytes);
    TinyGLTF loader;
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

primitive_data::primitive_data(const Model &whole, const Primitive &part) : model(whole), primitive(part) {
    if (!primitive.extensions.count(draco_extension)) return;
    const Value &view = primitive.extensions.at(draco_extension).Get("bufferView");
    require(view.IsInt(), "a compressed primitive names no buffer view");
    const BufferView &range = model.bufferViews.at(size_t(view.GetNumberAsInt()));
    const std::vector<unsigned char> &bytes = model.buffers.at(size_t(range.buffer)).data;
    require(range.byteOffset <= bytes.size() && range.byteLength <= bytes.size() - range.byteOffset,
            "a buffer view reaches past its buffer");
    draco::DecoderBuffer compressed;
    compressed.Init(reinterpret_cast<const char *>(bytes.data()) + range.byteOffset, range.byteLength);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&compressed);
    if (!result.ok()) throw std::runtime_error("Draco cannot decompress it: " + result.status().error_msg_string());
    decompressed = std::move(result).value();
}

// A compressed primitive may have plain attributes too.
numbers primitive_data::attribute(const std::string &name, size_t width) const {
    require(primitive.attributes.count(name), ("a primitive has no " + name).c_str());
    const int accessor = primitive.attributes.at(name);
    const Value ids = decompressed ? primitive.extensions.at(draco_extension).Get("attributes") : Value();
    if (!ids.Has(name)) {
        require(!decompressed || model.accessors.at(size_t(accessor)).bufferView >= 0,
                ("its compressed data have no " + name).c_str());
        return read_accessor(model, accessor, width);
    }
    const int32_t place = decompressed->GetAttributeIdByUniqueId(uint32_t(ids.Get(name).GetNumberAsInt()));
    require(ids.Get(name).IsInt() && place >= 0 && decompressed->attribute(place)->num_components() == width,
            ("its compressed data have no " + name).c_str());
    draco::PointAttribute &source = *decompressed->attribute(place);
    source.set_normalized(model.accessors.at(size_t(accessor)).normalized);
    numbers values(decompressed->num_points() * width);
    for (draco::PointIndex i(0); i < decompressed->num_points(); ++i)
        require(source.ConvertValue(source.mapped_index(i), &values[i.value() * width]),
                "its compressed data are damaged");
    return values;
}

numbers primitive_data::indices(size_t vertex_count) const {
    if (primitive.indices >= 0) return read_accessor(model, primitive.indices, 1);
    numbers order(decompressed ? 0 : vertex_count);
    std::iota(order.begin(), order.end(), 0);
    for (draco::FaceIndex face(0); decompressed && face < decompressed->num_faces(); ++face)
        for (const draco::PointIndex &corner : decompressed->face(face))
            order.push_back(corner.value());
    return order;
}
