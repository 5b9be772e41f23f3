option(CAROM_BENCH_PEERS "Compare with Abseil, Bullet, Box2D, CGAL, Embree, FCL and nanoflann, where they are installed" ON)

target_sources(carom-bench-core PRIVATE hash_maps.cpp peers.c sweep.cpp user_peer.c)
target_link_libraries(carom-bench-core PRIVATE ${CMAKE_DL_LIBS})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT WIN32)
    target_sources(carom-bench-core PRIVATE cell_list.cpp)
    set_property(SOURCE peers.c TARGET_DIRECTORY carom-bench-core APPEND PROPERTY
        COMPILE_DEFINITIONS BENCH_HAS_CELL_LIST)
endif()
if(NOT CAROM_BENCH_PEERS)
    return()
endif()

# Each peer is a target of its own, so that its flags and include folders reach no other code.
function(carom_add_peer name)
    string(TOUPPER ${name} upper_name)
    message(STATUS "carom-bench: comparing with ${name}")
    add_library(carom-peer-${name} STATIC ${name}.cpp)
    target_link_libraries(carom-peer-${name} PRIVATE carom-bench-settings ${ARGN})
    target_link_libraries(carom-bench-core PRIVATE carom-peer-${name})
    set_property(SOURCE peers.c TARGET_DIRECTORY carom-bench-core APPEND PROPERTY
        COMPILE_DEFINITIONS BENCH_HAS_${upper_name})
endfunction()

find_package(absl CONFIG QUIET)
if(absl_FOUND)
    target_link_libraries(carom-bench-core PRIVATE absl::flat_hash_map)
    set_property(SOURCE hash_maps.cpp peers.c TARGET_DIRECTORY carom-bench-core APPEND PROPERTY
        COMPILE_DEFINITIONS BENCH_HAS_ABSL)
endif()

find_package(Bullet MODULE QUIET)
if(Bullet_FOUND)
    carom_add_peer(bullet ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    target_include_directories(carom-peer-bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    carom_add_peer(bullet_mesh ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    target_include_directories(carom-peer-bullet_mesh SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

# Version 4 has other headers and calls.
find_package(embree 3 CONFIG QUIET)
if(embree_FOUND)
    carom_add_peer(embree embree)
endif()

# Version 3 has no broadphase that can be used alone.
find_package(box2d CONFIG QUIET)
if(box2d_FOUND AND box2d_VERSION VERSION_LESS 3)
    carom_add_peer(box2d box2d::box2d)
endif()

# CGAL's box intersection needs only headers. Its CMake package would add -frounding-math, which slows it.
find_path(CAROM_CGAL_INCLUDE_DIR CGAL/box_intersection_d.h)
find_path(CAROM_BOOST_INCLUDE_DIR boost/version.hpp)
if(CAROM_CGAL_INCLUDE_DIR AND CAROM_BOOST_INCLUDE_DIR)
    carom_add_peer(cgal)
    target_include_directories(carom-peer-cgal SYSTEM PRIVATE ${CAROM_CGAL_INCLUDE_DIR} ${CAROM_BOOST_INCLUDE_DIR})

    # Its exact predicates do need that flag, and GMP.
    find_library(CAROM_GMP_LIBRARY gmp)
    find_library(CAROM_MPFR_LIBRARY mpfr)
    if(CAROM_GMP_LIBRARY AND CAROM_MPFR_LIBRARY AND NOT MSVC)
        carom_add_peer(cgal_triangles ${CAROM_MPFR_LIBRARY} ${CAROM_GMP_LIBRARY})
        target_include_directories(carom-peer-cgal_triangles SYSTEM PRIVATE
            ${CAROM_CGAL_INCLUDE_DIR} ${CAROM_BOOST_INCLUDE_DIR})
        target_compile_options(carom-peer-cgal_triangles PRIVATE -frounding-math)
    endif()
endif()

find_package(fcl CONFIG QUIET)
if(fcl_FOUND)
    carom_add_peer(fcl fcl)
endif()

find_package(nanoflann CONFIG QUIET)
if(nanoflann_FOUND)
    carom_add_peer(nanoflann nanoflann::nanoflann)
    carom_add_peer(nanoflann_tree nanoflann::nanoflann)
endif()
