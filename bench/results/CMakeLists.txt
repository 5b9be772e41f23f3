target_sources(carom-bench-core PRIVATE
    alternation.c comparison.c comparison_json.c comparison_text.c drift.c gate.c inputs.c json_file.c process.c
    results.c statistics.c text.c)

find_package(json-c CONFIG QUIET)
if(json-c_FOUND)
    target_link_libraries(carom-bench-core PUBLIC json-c::json-c)
else()
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c>=0.14)
    target_link_libraries(carom-bench-core PUBLIC PkgConfig::JSON_C)
endif()
