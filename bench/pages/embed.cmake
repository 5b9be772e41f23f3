# cmake -DNAME=report -DOUTPUT=report_page.c -P embed.cmake
# Fills common/page.html with NAME/body.html and with the styles and scripts of both folders, and writes it as the C object
# NAME_page. main.js comes last; no other script may use another's names while it loads.
cmake_minimum_required(VERSION 3.21)

set(common "${CMAKE_CURRENT_LIST_DIR}/common")
set(folder "${CMAKE_CURRENT_LIST_DIR}/${NAME}")

function(inline_files out element)
    foreach(path IN LISTS ARGN)
        file(READ "${path}" content)
        string(APPEND elements "<${element}>\n${content}</${element}>")
    endforeach()
    set(${out} "${elements}" PARENT_SCOPE)
endfunction()

# As numbers, since MSVC limits the length of a string literal.
function(c_array text out)
    string(HEX "${text}" digits)
    string(REPEAT ".." 24 line)
    string(REGEX REPLACE "(${line})" "\\1\n" digits "${digits}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
    set(${out} "{\n${bytes}0}" PARENT_SCOPE)
endfunction()

file(GLOB script_files "${common}/*.js" "${folder}/*.js")
list(REMOVE_ITEM script_files "${folder}/main.js")
inline_files(scripts script ${script_files} "${folder}/main.js")
inline_files(styles style "${common}/page.css" "${folder}/${NAME}.css")
file(READ "${folder}/body.html" body)
file(READ "${common}/page.html" template)

# The data goes into the template's only script element.
string(REGEX MATCH "^(.*)(</script>.*)$" whole "${template}")
set(tail "${CMAKE_MATCH_2}")
string(CONFIGURE "${CMAKE_MATCH_1}" head @ONLY)
string(CONFIGURE "${tail}" tail @ONLY)
c_array("${head}" head)
c_array("${tail}" tail)

file(WRITE "${OUTPUT}" "/* Generated from bench/pages/${NAME}. */
#include \"pages/page.h\"

static const unsigned char head[] = ${head};
static const unsigned char tail[] = ${tail};
const page ${NAME}_page = {head, tail};
")
