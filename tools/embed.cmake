# Turns files into C strings, and configures again when one changes.

# Declares `name` as the given files, one after the other.
macro(embed name)
    string(APPEND embedded_header "extern const char ${name}[];\n")
    string(APPEND embedded_source "const char ${name}[] =\n")
    foreach(path ${ARGN})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
        file(READ ${path} bytes HEX)
        string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
        string(APPEND embedded_source "\"${bytes}\"\n")
    endforeach()
    string(APPEND embedded_source ";\n")
endmacro()

function(write_embedded folder)
    file(CONFIGURE OUTPUT ${folder}/embedded.h CONTENT "@embedded_header@" @ONLY)
    file(CONFIGURE OUTPUT ${folder}/embedded.c CONTENT "@embedded_source@" @ONLY)
endfunction()
