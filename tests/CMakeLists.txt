find_library(CRITERION_LIBRARY criterion REQUIRED)
find_path(CRITERION_INCLUDE criterion/criterion.h REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *.c)
add_executable(voidscope_tests ${test_sources})
target_include_directories(voidscope_tests SYSTEM PRIVATE ${CRITERION_INCLUDE})
target_link_libraries(voidscope_tests PRIVATE voidscope_static dependencies ${CRITERION_LIBRARY})
# Nothing here is worth the time that optimising Criterion's macros takes.
target_compile_options(voidscope_tests PRIVATE -O0)
target_compile_definitions(voidscope_tests PRIVATE SANITIZERS="${VOIDSCOPE_SANITIZE}")
add_dependencies(voidscope_tests voidscope_shared voidscope)

add_test(NAME voidscope COMMAND voidscope_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
