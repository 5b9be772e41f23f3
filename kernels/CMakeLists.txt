find_path(CAROM_XXHASH_DIR xxhash.h REQUIRED DOC "The folder that holds xxhash.h")

file(GLOB_RECURSE CAROM_SOURCES CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.c")

# Makes a library of the given sources, with the flags that exact answers need.
function(carom_add_library name)
    add_library(${name} ${ARGN})
    target_compile_features(${name} PRIVATE c_std_11)
    target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${carom_SOURCE_DIR}/include>")
    target_include_directories(${name} SYSTEM PRIVATE "${CAROM_XXHASH_DIR}")
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${name} PRIVATE CAROM_BUILDING)
    if(MSVC)
        target_compile_options(${name} PRIVATE /fp:precise)
    else()
        target_compile_options(${name} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
        target_compile_definitions(${name} PRIVATE CAROM_CONTRACTION_IS_OFF)
    endif()
    # Sanitizers multiply the size of inlined code, and with it the compile time.
    if(CMAKE_C_FLAGS MATCHES "-fsanitize")
        target_compile_definitions(${name} PRIVATE CAROM_LAZY_INLINE)
    endif()
endfunction()

carom_add_library(carom ${CAROM_SOURCES})
add_library(carom::carom ALIAS carom)
