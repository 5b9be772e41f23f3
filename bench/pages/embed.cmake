# cmake -DNAME=report -DOUTPUT=report_page.c -P embed.cmake
# Puts the styles and scripts that NAME/page.html links into the page itself, and writes it as the C object NAME_page.
cmake_minimum_required(VERSION 3.21)

set(folder "${CMAKE_CURRENT_LIST_DIR}/${NAME}")
file(READ "${folder}/page.html" html)

function(inline_files pattern element)
    string(REGEX MATCHALL "${pattern}" tags "${html}")
    foreach(tag IN LISTS tags)
        string(REGEX REPLACE "${pattern}" "\\1" path "${tag}")
        file(READ "${folder}/${path}" content)
        string(REPLACE "${tag}" "<${element}>\n${content}</${element}>" html "${html}")
    endforeach()
    set(html "${html}" PARENT_SCOPE)
endfunction()

# As numbers, since MSVC limits the length of a string literal.
function(c_array text out)
    string(HEX "${text}" digits)
    string(REPEAT ".." 24 line)
    string(REGEX REPLACE "(${line})" "\\1\n" digits "${digits}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
    set(${out} "{\n${bytes}0}" PARENT_SCOPE)
endfunction()

inline_files("<link rel=\"stylesheet\" href=\"([^\"]+)\" />" style)
inline_files("<script src=\"([^\"]+)\"></script>" script)

set(data_tag "<script id=\"data\" type=\"application/json\">")
string(FIND "${html}" "${data_tag}" split)
if(split EQUAL -1)
    message(FATAL_ERROR "${folder}/page.html has no ${data_tag}")
endif()
string(LENGTH "${data_tag}" tag_length)
math(EXPR split "${split} + ${tag_length}")
string(SUBSTRING "${html}" 0 ${split} head)
string(SUBSTRING "${html}" ${split} -1 tail)
c_array("${head}" head)
c_array("${tail}" tail)

file(WRITE "${OUTPUT}" "/* Generated from bench/pages/${NAME}/page.html. */
#include \"pages/embedded.h\"

static const unsigned char head[] = ${head};
static const unsigned char tail[] = ${tail};
const page ${NAME}_page = {head, tail};
")
