include(CheckCCompilerFlag)
include(CheckSymbolExists)

file(GLOB_RECURSE CAROM_SOURCES CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.c")

if(EMSCRIPTEN)
    option(CAROM_WASM_SIMD "Build the simd128 target; the module then loads only where WebAssembly has SIMD" ON)
endif()

# The flags that exact answers need. They come after a parent project's, and so overrule them.
function(carom_shield_arithmetic name)
    # Link-time optimisation (/GL, -flto) could inline our arithmetic into a function that has other rules.
    if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
        target_compile_options(${name} PRIVATE /fp:precise /GL-)
        return()
    endif()
    set(flags -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto)
    if(MSVC)
        # clang-cl reads the flags that begin with /clang: last, so these also overrule a parent's flags of that form.
        list(TRANSFORM flags PREPEND /clang:)
    endif()
    if(CMAKE_C_COMPILER_ID MATCHES "Clang|IntelLLVM")
        # clang warns when one flag overrules another, and a parent may have made warnings errors. The warning has had
        # two names.
        list(APPEND flags -Wno-unknown-warning-option -Wno-overriding-t-option -Wno-overriding-option)
    endif()
    target_compile_options(${name} PRIVATE ${flags})
    target_compile_definitions(${name} PRIVATE CAROM_CONTRACTION_IS_OFF)
    # Only where it is needed, since clang's tools refuse to read a command that has it.
    get_target_property(inherited ${name} COMPILE_OPTIONS)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
    if(CMAKE_C_COMPILER_ID STREQUAL GNU
       AND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${inherited}" MATCHES "-fsingle-precision-constant")
        target_compile_options(${name} PRIVATE -fno-single-precision-constant)
    endif()
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
        check_symbol_exists(__i386__ "" CAROM_FOR_I386)
        if(CAROM_FOR_I386)
            target_compile_options(${name} PRIVATE -msse2 $<$<NOT:$<BOOL:${MSVC}>>:-mfpmath=sse>)
        endif()
    endif()
endfunction()

function(carom_enable_vectors name)
    if(EMSCRIPTEN AND CAROM_WASM_SIMD)
        target_compile_options(${name} PRIVATE -msimd128)
    endif()
    # MSVC takes any intrinsic in any file, but without /arch it puts SSE instructions between the AVX ones, which is
    # slow. A Debug build goes without, since it inlines nothing: the linker could then give the whole program an AVX
    # copy of one of the C library's inline functions.
    if(CMAKE_C_COMPILER_ID STREQUAL "MSVC" AND CMAKE_C_COMPILER_ARCHITECTURE_ID STREQUAL x64)
        foreach(level AVX2 AVX512)
            string(TOLOWER ${level} suffix)
            get_target_property(sources ${name} SOURCES)
            list(FILTER sources INCLUDE REGEX "${suffix}[.]c$")
            set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:/arch:${level}>)
        endforeach()
    endif()
    # On Windows gcc aligns the stack to 16 bytes only, yet keeps wider vectors there with aligned moves.
    if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        check_c_compiler_flag(-Wa,-muse-unaligned-vector-move CAROM_HAS_UNALIGNED_MOVES)
        if(CAROM_HAS_UNALIGNED_MOVES)
            target_compile_options(${name} PRIVATE -Wa,-muse-unaligned-vector-move)
        endif()
    endif()
endfunction()

# Makes a library of the given sources, compiled as carom's own are.
function(carom_add_library name)
    add_library(${name} ${ARGN})
    target_compile_features(${name} PRIVATE c_std_11)
    target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${carom_SOURCE_DIR}/include>")
    target_include_directories(${name} SYSTEM PRIVATE "${carom_BINARY_DIR}/xxhash")
    target_compile_definitions(${name} PRIVATE CAROM_BUILDING)
    set_target_properties(${name} PROPERTIES
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
    carom_shield_arithmetic(${name})
    carom_enable_vectors(${name})
    if(UNIX)
        target_link_libraries(${name} PRIVATE m)
    endif()
    if(NOT MSVC)
        # A program that is linked with --gc-sections then keeps only the functions that it can reach.
        target_compile_options(${name} PRIVATE -ffunction-sections -fdata-sections)
    endif()
    # Sanitizers multiply the size of inlined code, and with it the compile time. Those builds check the invariants too.
    if(CMAKE_C_FLAGS MATCHES "-fsanitize")
        target_compile_definitions(${name} PRIVATE CAROM_LAZY_INLINE CAROM_ASSERTIONS)
    endif()
endfunction()

carom_add_library(carom ${CAROM_SOURCES})
add_library(carom::carom ALIAS carom)

# Adds flags for the sources whose path under kernels/ matches.
function(carom_tune_sources pattern)
    foreach(source IN LISTS CAROM_SOURCES)
        file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
        if(name MATCHES "${pattern}")
            set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS ${ARGN})
        endif()
    endforeach()
endfunction()

if(NOT MSVC)
    # A vector loop that starts on a cache line, or a short one on half of one, keeps its speed wherever it is linked.
    carom_tune_sources("_(avx2|avx512)[.]c$" -falign-functions=64)
    carom_tune_sources("_vec128[.]c$" -falign-functions=32)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_FLAGS_RELEASE MATCHES "-O3")
    # This code is unrolled by hand where that pays. gcc's -O3 would make it larger and no faster.
    carom_tune_sources("shapes|ties|proximity|separation|broadphase|bvh|batch/c|counting_sort" $<$<CONFIG:Release>:-O2>)
    # This code has no loop that -O3 would make faster.
    carom_tune_sources("world/(saving|objects/(edits|reading)|queries/awake_trees|step/step)" $<$<CONFIG:Release>:-O2>)
    # These seldom run, or only call on other files, or run only where a CPU has no vectors.
    carom_tune_sources("world/world|shapes_exact|ties_scalar|separation_scalar" $<$<CONFIG:Release>:-Os>)
    # Padding before the target of a jump gains nothing that the benchmark can measure.
    target_compile_options(carom PRIVATE -fno-align-jumps)
endif()

if(BUILD_SHARED_LIBS)
    target_compile_definitions(carom PUBLIC CAROM_SHARED)
    set_target_properties(carom PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    if(NOT MSVC)
        # Linked with -Ofast or fast math, the library would turn flush-to-zero on in each process that loads it.
        target_link_options(carom PRIVATE -O2 -fno-fast-math -fno-unsafe-math-optimizations)
    endif()
endif()
