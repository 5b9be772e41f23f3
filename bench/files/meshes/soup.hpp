// What the readers in C++ share. They report a bad file by throwing.
#ifndef BENCH_MESH_SOUP_HPP
#define BENCH_MESH_SOUP_HPP

#include "files/meshes/formats.h"

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

inline void require(bool holds, const char *cause) {
    if (!holds) throw std::runtime_error(cause);
}

inline void skip_byte_order_mark(std::string &text) {
    if (text.compare(0, 3, "\xef\xbb\xbf") == 0) text.erase(0, 3);
}

inline std::string read_file(const char *path) {
    std::ostringstream bytes;
    require(bool(bytes << std::ifstream(path, std::ios::binary).rdbuf()), "it is empty, or cannot be read");
    return bytes.str();
}

// Faces, whose corners are indices of points.
struct polygon_soup {
    std::vector<carom_point> points;
    std::vector<int64_t> corners;
    std::vector<size_t> ends; // of each face, in corners

    void end_face() { ends.push_back(corners.size()); }

    void add_triangle(int64_t a, int64_t b, int64_t c) {
        corners.insert(corners.end(), {a, b, c});
        end_face();
    }

    // Every other triangle is turned over, so that all face the same way. A repeated index only joins two strips.
    void add_strip(const double *indices, size_t count) {
        for (size_t i = 0; i + 2 < count; i++) {
            const auto a = int64_t(indices[i + i % 2]), b = int64_t(indices[i + 1 - i % 2]),
                       c = int64_t(indices[i + 2]);
            if (a != b && b != c && c != a) add_triangle(a, b, c);
        }
    }

    void pour_into(mesh_builder *out) const {
        std::vector<carom_point> face;
        size_t at = 0;
        for (const size_t end : ends) {
            for (face.clear(); at < end; at++) {
                require(uint64_t(corners[at]) < points.size(), "a face names a vertex that is not there");
                face.push_back(points[size_t(corners[at])]);
            }
            failure why;
            const bool added = mesh_add_face(out, face.data(), face.size(), &why);
            require(added, why.text);
        }
    }
};

template <class Reading>
bool catch_failure(failure *why, Reading read) {
    try {
        read();
        return true;
    } catch (const std::bad_alloc &) {
        return FAIL(why, "out of memory");
    } catch (const std::out_of_range &) {
        return FAIL(why, "an index in it is out of range");
    } catch (const std::exception &error) {
        return FAIL(why, "%s", error.what());
    }
}

#endif
