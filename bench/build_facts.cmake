# Run at every build. It writes OUTPUT, a C file that names the commit, compiler and flags, if any of them changed.
set(commit "")
if(EXISTS "${SOURCE_DIR}/.git")
    execute_process(COMMAND git -C "${SOURCE_DIR}" describe --always --dirty --abbrev=12 --exclude=*
        OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
    set(commit unknown)
endif()
string(STRIP "${FLAGS}" FLAGS)
string(REGEX REPLACE "([\\\"])" "\\\\\\1" FLAGS "${FLAGS}")
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
const char build_commit[] = "@commit@";
const char build_compiler[] = "@COMPILER@";
const char build_flags[] = "@FLAGS@";
]])
