# Links the program and the library so that they need only the C library, as a wheel's must.
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_library(JANSSON_ARCHIVE libjansson.a REQUIRED)
# Debian's archive of jansson is not compiled for use in a shared library, so that one links the
# shared jansson, and auditwheel puts a private copy beside it.
set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
target_link_libraries(dependencies INTERFACE
    ${ZLIB_ARCHIVE} $<IF:${is_program},${JANSSON_ARCHIVE},${JANSSON_LIBRARY}>)
# Their symbols stay hidden, or an OpenCL driver might call them in place of its own copies.
add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
# Parts of the C++ runtime that are never called would ask for a newer glibc than the rest does.
add_link_options(LINKER:--gc-sections)
