#include "common/arguments.h"
#include "common/memory.h"
#include "common/text.h"
#include "files/mesh_formats.h"
#include "results/json_file.h"

#include <inttypes.h>
#include <string.h>

enum {
    GLB_HEADER_SIZE = 20, /* up to the JSON, in both versions of the format */
    MAX_JSON_DEPTH = 256
};

/* Returns the JSON at the start of a .gltf or in a .glb, or NULL. */
static json_object *read_json(FILE *stream, failure *why) {
    char bytes[1 << 16];
    size_t size = fread(bytes, 1, sizeof bytes, stream), first = 0;
    if (size >= GLB_HEADER_SIZE && !memcmp(bytes, "glTF", 4)) first = GLB_HEADER_SIZE;
    if (size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3)) first = 3;
    json_tokener *tokener = json_tokener_new_ex(MAX_JSON_DEPTH);
    if (tokener) json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    json_object *root = NULL;
    enum json_tokener_error error = json_tokener_continue;
    for (; tokener && size > 0 && error == json_tokener_continue; first = 0) {
        root = json_tokener_parse_ex(tokener, bytes + first, (int)(size - first));
        error = json_tokener_get_error(tokener);
        size = fread(bytes, 1, sizeof bytes, stream);
    }
    if (tokener) json_tokener_free(tokener);
    if (!root)
        failure_set(why, "its JSON is not valid (%s)",
                    error == json_tokener_continue ? "cut short" : json_tokener_error_desc(error));
    return root;
}

static bool starts_with_any(const char *name, const char *prefixes) {
    for (char prefix[LIST_NAME_SIZE]; list_next(&prefixes, prefix);)
        if (starts_with(name, strlen(name), prefix)) return true;
    return false;
}

static size_t length_of(const json_object *array) { return array ? json_object_array_length(array) : 0; }

static const char *text_at(const json_object *array, size_t index) {
    const char *text = json_object_get_string(json_object_array_get_idx(array, index));
    return text ? text : "";
}

static bool refuse_extension(const char *name, failure *why) {
    return FAIL(why,
                "it uses the glTF extension %.60s, which Assimp would ignore; export it without (gltfpack: -noq, "
                "and neither -c nor -mi)",
                name);
}

/* Assimp reads on past a required extension that it does not know. It decodes Draco or says that it cannot. */
static bool check_extensions(const json_object *root, failure *why) {
    static const char harmless[] = "KHR_materials_,KHR_texture_,EXT_texture_,MSFT_texture_,KHR_lights_,EXT_lights_,"
                                   "KHR_techniques_,KHR_binary_glTF,KHR_draco_mesh_compression";
    static const char harmful_if_optional[] = "KHR_mesh_quantization,EXT_mesh_gpu_instancing";
    const json_object *required = json_member(root, "extensionsRequired", json_type_array);
    const json_object *used = json_member(root, "extensionsUsed", json_type_array);
    for (size_t i = 0; i < length_of(required); i++)
        if (!starts_with_any(text_at(required, i), harmless)) return refuse_extension(text_at(required, i), why);
    for (size_t i = 0; i < length_of(used); i++)
        if (starts_with_any(text_at(used, i), harmful_if_optional)) return refuse_extension(text_at(used, i), why);
    return true;
}

/* A node and all below it. It is kept with the node's JSON, so that each node is measured once. */
typedef struct subtree {
    uint32_t height, nodes;
} subtree;

/* glTF 2 refers to a node by its index in an array, and glTF 1 by its key in an object. NULL if there is none. */
static json_object *node_named(const json_object *nodes, json_object *reference) {
    if (json_object_is_type(nodes, json_type_array))
        return json_object_array_get_idx(nodes, (size_t)json_object_get_int64(reference));
    return reference ? json_member(nodes, json_object_get_string(reference), json_type_object) : NULL;
}

/* JavaScript writes a NaN as null, which Assimp would pass over. */
static bool check_numbers(const json_object *node, const char *key, failure *why) {
    const json_object *numbers = json_member(node, key, json_type_array);
    for (size_t i = 0; i < length_of(numbers); i++) {
        const json_type type = json_object_get_type(json_object_array_get_idx(numbers, i));
        if (type != json_type_double && type != json_type_int) return FAIL(why, "a node's %s is not all numbers", key);
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MESH_MAX_NODE_DEPTH deep */
static bool measure(const json_object *nodes, json_object *node, uint32_t depth, subtree *out, failure *why) {
    *out = (subtree){0, 1};
    if (!json_object_is_type(node, json_type_object)) return true;
    const subtree *known = json_object_get_userdata(node);
    if (known) *out = *known;
    if (depth + out->height > MESH_MAX_NODE_DEPTH)
        return FAIL(why, "nodes are nested more than %d deep", MESH_MAX_NODE_DEPTH);
    if (known) return true;
    if (!check_numbers(node, "matrix", why) || !check_numbers(node, "translation", why) ||
        !check_numbers(node, "rotation", why) || !check_numbers(node, "scale", why))
        return false;

    const json_object *children = json_member(node, "children", json_type_array);
    for (size_t i = 0; i < length_of(children); i++) {
        subtree child;
        if (!measure(nodes, node_named(nodes, json_object_array_get_idx(children, i)), depth + 1, &child, why))
            return false;
        if (child.height >= out->height) out->height = child.height + 1;
        out->nodes += child.nodes;
        if (out->nodes > MESH_MAX_NODES)
            return FAIL(why, "more than %" PRIu32 " nodes, which is the limit", MESH_MAX_NODES);
    }
    json_object_set_userdata(node, memcpy(memory_allocate(1, sizeof *out), out, sizeof *out),
                             json_object_free_userdata);
    return true;
}

/* Assimp follows the nodes by recursion, with no limit. */
static bool check_nodes(const json_object *root, failure *why) {
    json_object *nodes = NULL;
    json_object_object_get_ex(root, "nodes", &nodes);
    subtree unused;
    for (size_t i = 0; json_object_is_type(nodes, json_type_array) && i < length_of(nodes); i++)
        if (!measure(nodes, json_object_array_get_idx(nodes, i), 0, &unused, why)) return false;
    if (!json_object_is_type(nodes, json_type_object)) return true;
    const struct json_object_iterator end = json_object_iter_end(nodes);
    for (struct json_object_iterator at = json_object_iter_begin(nodes); !json_object_iter_equal(&at, &end);
         json_object_iter_next(&at))
        if (!measure(nodes, json_object_iter_peek_value(&at), 0, &unused, why)) return false;
    return true;
}

bool gltf_check(FILE *stream, failure *why) {
    json_object *root = read_json(stream, why);
    const bool usable = root && check_extensions(root, why) && check_nodes(root, why);
    json_object_put(root);
    return usable;
}
