// PLY and STL, through the parsers of CGAL. Its read_PLY passes over triangle strips, and its read_STL keeps the
// triangles of a wrong guess at the encoding, so these call the parsers beneath them.
#include "files/meshes/soup.hpp"

#include <CGAL/IO/PLY/PLY_reader.h>
#include <CGAL/IO/STL/STL_reader.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace {

using namespace CGAL::IO::internal;

#define PLY_TYPES float, int32_t, uint32_t, double, int16_t, uint16_t, int8_t, uint8_t

// Appends the value, or the list of values, that a property last read, if it has that type.
template <class Type>
bool append_as(const PLY_read_number *property, std::vector<double> &values) {
    const auto *const one = dynamic_cast<const PLY_read_typed_number<Type> *>(property);
    const auto *const list = one ? nullptr : dynamic_cast<const PLY_read_typed_list<Type> *>(property);
    if (one) values.push_back(one->buffer());
    if (list) values.insert(values.end(), list->buffer().begin(), list->buffer().end());
    return one || list;
}

template <class... Types>
bool append_as_any(const PLY_read_number *property, std::vector<double> &values) {
    return (append_as<Types>(property, values) || ...);
}

// Appends the values of the element's property of that name, if it has one.
void append_property(PLY_element &element, std::string_view name, std::vector<double> &values) {
    for (size_t k = 0; k < element.number_of_properties(); k++)
        if (element.property(k)->name() == name) append_as_any<PLY_TYPES>(element.property(k), values);
}

// Adds the item that the element last read, if it is a vertex, a face or a list of strips. -1 ends a strip.
void add_item(PLY_element &element, polygon_soup &soup) {
    std::vector<double> values;
    if (element.name() == "vertex") {
        for (const char *axis : {"x", "y", "z"})
            append_property(element, axis, values);
        require(values.size() == 3, "a vertex needs the properties x, y and z");
        soup.points.push_back({float(values[0]), float(values[1]), float(values[2])});
        return;
    }
    for (const char *name : {"vertex_indices", "vertex_index"})
        append_property(element, name, values);
    for (const double index : values)
        require(std::abs(index) <= UINT32_MAX, "an index is out of range");
    if (element.name() == "face") {
        soup.corners.insert(soup.corners.end(), values.begin(), values.end());
        soup.end_face();
    }
    for (size_t first = 0, end = 0; element.name() == "tristrips" && end <= values.size(); end++) {
        if (end < values.size() && values[end] != -1) continue;
        soup.add_strip(values.data() + first, end - first);
        first = end + 1;
    }
}

// CGAL passes over a property whose type it does not know, and would then read the values after it out of place.
void check_types(PLY_reader &reader, std::string_view header) {
    size_t declared = 0, known = 0;
    for (size_t at = 0; (at = header.find("\nproperty", at + 1)) != header.npos;)
        declared++;
    for (size_t e = 0; e < reader.number_of_elements(); e++)
        known += reader.element(e).number_of_properties();
    require(declared <= known, "a property has a type that PLY does not define, such as int64");
}

template <class Length, class... Types>
bool is_list_with(const PLY_read_number *property) {
    return (dynamic_cast<const PLY_read_typed_list_with_typed_size<Length, Types> *>(property) || ...);
}

// Reads the values of one property, where CGAL needs help with some.
struct property_reader {
    PLY_read_number *property;
    bool is_unused_text; // a normal, say, which may be "nan"; CGAL would refuse that
    bool is_long_list;   // CGAL makes room for the items first, so a false length of 32 bits could take gigabytes

    property_reader(PLY_read_number *source, bool is_text) : property(source) {
        const std::string &name = property->name();
        is_unused_text = is_text && name != "x" && name != "y" && name != "z" &&
                         (dynamic_cast<PLY_read_typed_number<float> *>(property) ||
                          dynamic_cast<PLY_read_typed_number<double> *>(property));
        is_long_list = is_list_with<int32_t, PLY_TYPES>(property) || is_list_with<uint32_t, PLY_TYPES>(property);
    }

    void read(std::istream &stream, size_t file_size) const {
        if (is_long_list) {
            const std::streampos start = stream.tellg();
            if (property->read<uint32_t>(stream) > file_size) stream.setstate(std::ios::failbit);
            stream.seekg(start);
        }
        std::string word;
        if (is_unused_text)
            stream >> word;
        else
            property->get(stream);
    }
};

void read_element(PLY_element &element, std::istream &stream, bool is_text, size_t file_size, polygon_soup &soup) {
    std::vector<property_reader> properties;
    for (size_t k = 0; k < element.number_of_properties(); k++)
        properties.emplace_back(element.property(k), is_text);
    for (size_t item = 0; !properties.empty() && item < element.number_of_items(); item++) {
        try {
            for (const property_reader &each : properties)
                each.read(stream, file_size);
        } catch (const std::ios::failure &) {
            throw std::runtime_error(element.name() + " " + std::to_string(item) + " is cut short, or not numbers");
        }
        add_item(element, soup);
    }
}

// CGAL merges equal points of an STL. Ordered by their bits, a NaN equals no other point.
struct stl_point : std::array<float, 3> {
    bool operator<(const stl_point &other) const { return memcmp(data(), other.data(), sizeof *this) < 0; }
};

// A binary STL may begin with "solid" too, so it is known by its size: a header, a count, and that many triangles.
bool is_binary_stl(const std::string &bytes) {
    constexpr size_t count_offset = 80, first_triangle = 84, triangle_size = 50;
    uint32_t count = 0;
    if (bytes.size() >= first_triangle) memcpy(&count, &bytes[count_offset], sizeof count);
    return bytes.size() == first_triangle + uint64_t(count) * triangle_size;
}

// CGAL knows only keywords in lower case, and would take a word of a solid's name for one.
std::string plain_keywords(std::string text) {
    for (char &letter : text)
        letter = char(tolower(uint8_t(letter)));
    for (size_t at = 0; (at = text.find("solid ", at)) != text.npos;) {
        const size_t end = std::min(text.find_first_of("\r\n", at), text.size());
        at += strlen("solid ");
        const bool is_only_name = std::string_view(text).substr(at, end - at).find("endfacet") == text.npos;
        if (is_only_name) text.replace(at, end - at, end - at, ' ');
        at = end;
    }
    return text;
}

} // namespace

bool mesh_read_ply(const char *path, mesh_builder *out, failure *why) {
    return catch_failure(why, [&] {
        std::string bytes = read_file(path);
        skip_byte_order_mark(bytes);
        if (bytes.find('\n') == std::string::npos) std::replace(bytes.begin(), bytes.end(), '\r', '\n');
        // CGAL would crash on a property before the first element, so an empty element follows the line of the format.
        bytes.insert(bytes.find('\n', bytes.find('\n') + 1) + 1, "element stray 0\n");
        std::istringstream stream(bytes);
        PLY_reader reader(false);
        require(reader.init(stream) && reader.element(0).number_of_properties() == 0, "its header is not valid");
        const std::string_view header = std::string_view(bytes).substr(0, size_t(stream.tellg()));
        check_types(reader, header);
        const bool is_text = header.find("ascii") < header.find("element");
        polygon_soup soup;
        stream.exceptions(std::ios::failbit | std::ios::badbit);
        for (size_t e = 0; e < reader.number_of_elements(); e++)
            read_element(reader.element(e), stream, is_text, bytes.size(), soup);
        stream.exceptions(std::ios::goodbit);
        char surplus = 0;
        require(!(stream >> surplus) || surplus == 0, "it has more data than its header says");
        soup.pour_into(out);
    });
}

bool mesh_read_stl(const char *path, mesh_builder *out, failure *why) {
    return catch_failure(why, [&] {
        const std::string bytes = read_file(path);
        const bool is_binary = is_binary_stl(bytes);
        std::istringstream stream(is_binary ? bytes : plain_keywords(bytes));
        std::vector<stl_point> points;
        std::vector<std::array<int, 3>> triangles;
        const bool parsed =
            is_binary ? parse_binary_STL(stream, points, triangles) : parse_ASCII_STL(stream, points, triangles);
        require(parsed, "it is neither whole text from 'solid' to 'endsolid', nor binary of the size that it states");
        polygon_soup soup;
        for (const stl_point &point : points)
            soup.points.push_back({point[0], point[1], point[2]});
        for (const auto &[a, b, c] : triangles)
            soup.add_triangle(a, b, c);
        soup.pour_into(out);
    });
}
