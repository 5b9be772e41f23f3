# Each format is read if its libraries are found.
target_sources(carom-bench-core PRIVATE mesh.c triangulate.c)
set(readers OBJ_READER=NULL STL_READER=NULL PLY_READER=NULL GLTF_READER=NULL FBX_READER=NULL)

# Builds the SOURCES, which define mesh_read_NAME for each of the FORMATS.
function(carom_add_mesh_readers library)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FORMATS;LINK;INCLUDE")
    add_library(carom-mesh-${library} OBJECT ${arg_SOURCES})
    target_link_libraries(carom-mesh-${library} PRIVATE carom-bench-settings ${arg_LINK})
    target_include_directories(carom-mesh-${library} SYSTEM PRIVATE ${arg_INCLUDE})
    target_link_libraries(carom-bench-core PRIVATE carom-mesh-${library})
    foreach(format IN LISTS arg_FORMATS)
        string(TOUPPER ${format}_READER macro)
        list(TRANSFORM readers REPLACE "^${macro}=.*" "${macro}=mesh_read_${format}")
    endforeach()
    set(readers ${readers} PARENT_SCOPE)
endfunction()

find_package(tinyobjloader CONFIG QUIET)
find_package(assimp CONFIG QUIET)
find_package(draco CONFIG QUIET)
find_package(glm CONFIG QUIET)
find_package(TinyGLTF CONFIG QUIET)
find_path(CAROM_CGAL_INCLUDE_DIR CGAL/IO/PLY/PLY_reader.h)
find_path(CAROM_BOOST_INCLUDE_DIR boost/version.hpp)

if(tinyobjloader_FOUND)
    carom_add_mesh_readers(tinyobjloader SOURCES obj.cpp FORMATS obj LINK tinyobjloader::tinyobjloader)
endif()
if(CAROM_CGAL_INCLUDE_DIR AND CAROM_BOOST_INCLUDE_DIR)
    carom_add_mesh_readers(cgal SOURCES ply_stl.cpp FORMATS ply stl
        INCLUDE ${CAROM_CGAL_INCLUDE_DIR} ${CAROM_BOOST_INCLUDE_DIR})
endif()
if(TinyGLTF_FOUND AND TARGET draco::draco AND glm_FOUND)
    carom_add_mesh_readers(tinygltf SOURCES gltf.cpp gltf_file.cpp FORMATS gltf
        LINK TinyGLTF::TinyGLTF draco::draco glm::glm carom-bench-json)
endif()
if(assimp_FOUND)
    carom_add_mesh_readers(assimp SOURCES fbx.c FORMATS fbx LINK assimp::assimp)
endif()

set_property(SOURCE mesh.c TARGET_DIRECTORY carom-bench-core PROPERTY COMPILE_DEFINITIONS ${readers})
set_property(TARGET carom-bench-core PROPERTY MESH_READERS ${readers}) # for the tests
