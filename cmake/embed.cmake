# embed_files(TARGET FUNCTION name=path...)
# Compiles files into TARGET, as `std::span<const EmbeddedFile> shortlink::FUNCTION()`.
function(embed_files target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    set(paths ${ARGN})
    list(TRANSFORM paths REPLACE "^[^=]*=" "")
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} "-DFILES=${ARGN}"
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
    # A target of its own, or the command would wait for every library that TARGET uses.
    add_library(${function} OBJECT ${output})
    set_target_properties(${function} PROPERTIES UNITY_BUILD OFF)
    target_include_directories(${function} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${function}>)
endfunction()

# Sets OUT to a name=path for each file in and below FOLDER.
function(list_files_to_embed out folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
    list(TRANSFORM files REPLACE "^(.+)$" "\\1=${folder}/\\1")
    set(${out} ${files} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    set(entries "")
    foreach(entry ${FILES})
        string(REGEX MATCH "^([^=]*)=(.*)$" _ ${entry})
        set(name ${CMAKE_MATCH_1})
        file(SIZE ${CMAKE_MATCH_2} size)
        file(READ ${CMAKE_MATCH_2} hex HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
        string(APPEND entries "        {\"${name}\", {\"${escaped}\", ${size}}},\n")
    endforeach()
    file(WRITE ${OUTPUT} "#include <span>\n\n#include \"core/base/embedded_file.hpp\"\n\nnamespace shortlink {\n"
        "std::span<const EmbeddedFile> ${FUNCTION}() {\n    static constexpr EmbeddedFile files[] = {\n"
        "${entries}    };\n    return files;\n}\n}\n")
endif()
