// The contents of a glTF 2 file, as tinygltf parses them and Draco decompresses them. A bad file throws.
#ifndef BENCH_GLTF_FILE_HPP
#define BENCH_GLTF_FILE_HPP

#include <draco/mesh/mesh.h>
#include <tiny_gltf.h>

#include <memory>

using numbers = std::vector<double>;

// Leaves out the images, materials and animations.
tinygltf::Model load_gltf(const char *path);

// The components of all the accessor's items, of which each must have `width`.
numbers read_accessor(const tinygltf::Model &model, int index, size_t width);

size_t as_index(double value);

// A primitive's vertices, whether they are compressed or not.
struct primitive_data {
    const tinygltf::Model &model;
    const tinygltf::Primitive &primitive;
    std::unique_ptr<draco::Mesh> decompressed; // or null

    primitive_data(const tinygltf::Model &whole, const tinygltf::Primitive &part);

    numbers attribute(const std::string &name, size_t width) const;

    // The vertices, in the order in which mode() makes triangles of them.
    numbers indices(size_t vertex_count) const;
    int mode() const { return decompressed ? TINYGLTF_MODE_TRIANGLES : primitive.mode; }
};

#endif
