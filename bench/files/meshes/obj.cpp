// OBJ, through tinyobjloader.
#include "files/meshes/soup.hpp"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>

namespace {

// tinyobjloader would take a coordinate that is missing, or is no number, for 0. Some exporters write decimal commas.
void check_vertex(std::string &statement, size_t line) {
    const size_t keyword = statement.find_first_not_of(" \t");
    if (keyword == std::string::npos || statement[keyword] != 'v' || !isblank(uint8_t(statement[keyword + 1]))) return;
    std::replace(statement.begin(), statement.end(), ',', '.');
    char *end = &statement[keyword + 1];
    for (int axis = 0; axis < 3; axis++) {
        const char *const first = end;
        const bool is_finite = std::isfinite(strtod(first, &end));
        if (end == first || !is_finite || (*end && !isblank(uint8_t(*end))))
            throw std::runtime_error("line " + std::to_string(line) + ": a vertex needs three finite numbers");
    }
}

// A statement to a line, without comments and byte order marks.
std::stringstream plain_statements(const std::string &text) {
    require(text.find('\0') >= text.find_first_of("\r\n"), "this is UTF-16 or binary data; save it as text in UTF-8");
    std::stringstream plain;
    std::string statement;
    for (size_t first = 0, line = 1; first <= text.size(); line++) {
        const size_t end = std::min(text.find_first_of("\r\n", first), text.size());
        const std::string_view whole(&text[first], end - first);
        statement += whole.substr(0, whole.find('#'));
        first = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
        if (!statement.empty() && statement.back() == '\\' && first <= text.size()) { // it goes on in the next line
            statement.back() = ' ';
            continue;
        }
        skip_byte_order_mark(statement);
        check_vertex(statement, line);
        plain << statement << '\n';
        statement.clear();
    }
    return plain;
}

void add_vertex(void *soup, float x, float y, float z, float) {
    static_cast<polygon_soup *>(soup)->points.push_back({x, y, z});
}

// Indices count from 1, or if negative back from the last vertex so far.
void add_face(void *data, tinyobj::index_t *corners, int count) {
    polygon_soup &soup = *static_cast<polygon_soup *>(data);
    for (int k = 0; k < count; k++) {
        const int64_t index = corners[k].vertex_index;
        soup.corners.push_back(index < 0 ? int64_t(soup.points.size()) + index : index - 1);
    }
    soup.end_face();
}

} // namespace

bool mesh_read_obj(const char *path, mesh_builder *out, failure *why) {
    return catch_failure(why, [&] {
        std::stringstream statements = plain_statements(read_file(path));
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = add_vertex;
        callbacks.index_cb = add_face;
        polygon_soup soup;
        require(tinyobj::LoadObjWithCallback(statements, callbacks, &soup), "tinyobjloader refuses it");
        soup.pour_into(out);
    });
}
