# Where the CPU lacks AVX-512, the golden digests and the tests of the vocabulary, the kernels and the broadphase get a
# twin that runs the avx512 target through SIMDe.
set(CAROM_EMULATE_AVX512 AUTO CACHE STRING "Test the avx512 target through SIMDe: ON, OFF, or AUTO if the CPU lacks it")

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" OR BUILD_SHARED_LIBS OR NOT CAROM_EMULATE_AVX512)
    return()
endif()
if(CAROM_EMULATE_AVX512 STREQUAL AUTO)
    if(CMAKE_CROSSCOMPILING OR CMAKE_C_FLAGS MATCHES "-fsanitize")
        return()
    endif()
    # Asked at each configure, since a build folder may move to another CPU.
    try_run(lacks_avx512 compiled "${CMAKE_CURRENT_BINARY_DIR}/detect"
        SOURCES "${CMAKE_CURRENT_LIST_DIR}/lacks_avx512.c" "${carom_SOURCE_DIR}/kernels/dispatch/x86_cpu.c")
    if(compiled AND lacks_avx512 EQUAL 0)
        return()
    endif()
endif()

find_path(CAROM_SIMDE_DIR simde/x86/avx512.h)
if(NOT CAROM_SIMDE_DIR)
    message(FATAL_ERROR "Testing avx512 by emulation needs SIMDe (libsimde-dev on Debian), or -DCAROM_EMULATE_AVX512=OFF")
endif()
message(STATUS "carom: the avx512 target is tested through SIMDe")

add_library(emulation_settings INTERFACE)
target_compile_definitions(emulation_settings INTERFACE
    CAROM_LAZY_INLINE "CAROM_EMULATED_INTRINSICS=\"${CMAKE_CURRENT_LIST_DIR}/emulated_avx512.h\"")
target_include_directories(emulation_settings SYSTEM INTERFACE "${CAROM_SIMDE_DIR}")
target_compile_options(emulation_settings INTERFACE -O1 -Wno-psabi)

# A program that has these objects does not take their namesakes from the static library.
file(GLOB avx512_sources CONFIGURE_DEPENDS "${carom_SOURCE_DIR}/kernels/targets/*_avx512.c")
carom_add_library(emulated_target OBJECT ${avx512_sources} "${carom_SOURCE_DIR}/kernels/dispatch/dispatch.c")
target_link_libraries(emulated_target PRIVATE emulation_settings)

add_custom_target(emulated_tests)
function(add_emulated_twin program)
    get_target_property(folder ${program} SOURCE_DIR)
    get_property(sources TARGET ${program} PROPERTY SOURCES)
    list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/$]")
    add_executable(${program}_emulated ${sources} $<TARGET_OBJECTS:emulated_target>)
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
        get_property(value TARGET ${program} PROPERTY ${property})
        set_property(TARGET ${program}_emulated PROPERTY ${property} "${value}")
    endforeach()
    target_link_libraries(${program}_emulated PRIVATE m)
    # Emulation costs time and stack as a sanitizer does, so the tests take the same shorter course.
    target_compile_definitions(${program}_emulated PRIVATE SANITIZED)
    add_dependencies(emulated_tests ${program}_emulated)
    add_test(NAME ${program}_emulated COMMAND ${program}_emulated)
    set_tests_properties(${program}_emulated PROPERTIES LABELS emulated)
endfunction()

add_emulated_twin(vocabulary_test)
carom_add_library(emulated_probes OBJECT vocabulary/avx512.c)
target_link_libraries(emulated_probes PRIVATE emulation_settings)
get_target_property(sources vocabulary_test_emulated SOURCES)
list(FILTER sources EXCLUDE REGEX "/avx512[.]c$")
set_property(TARGET vocabulary_test_emulated PROPERTY SOURCES ${sources} $<TARGET_OBJECTS:emulated_probes>)

foreach(folder broadphase kernels platforms/golden)
    get_directory_property(programs DIRECTORY "${carom_SOURCE_DIR}/tests/${folder}" BUILDSYSTEM_TARGETS)
    foreach(program IN LISTS programs)
        get_target_property(type ${program} TYPE)
        if(type STREQUAL EXECUTABLE AND NOT program MATCHES "effort") # which counts work, the same on every target
            add_emulated_twin(${program})
        endif()
    endforeach()
endforeach()
