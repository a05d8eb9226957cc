cmake_minimum_required(VERSION 3.18)
file(STRINGS include/voidscope.h version REGEX "define VS_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(voidscope VERSION ${version} LANGUAGES C CXX
    DESCRIPTION "Pores, adsorption isotherms and diffusion in porous crystals")

option(VOIDSCOPE_TESTS "Build the tests, which need Criterion" OFF)
option(VOIDSCOPE_WERROR "Treat warnings in the source as errors" OFF)
option(VOIDSCOPE_SELF_CONTAINED "Link libraries statically, as packaging/make-wheel does" OFF)
set(VOIDSCOPE_SANITIZE "" CACHE STRING "A list for -fsanitize=, such as address,undefined")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# Without contraction, the host decides each grid point as the devices do.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra)
if(VOIDSCOPE_SANITIZE)
    # These come before a build type's flags, which can thus take a check back.
    foreach(language C CXX)
        string(APPEND CMAKE_${language}_FLAGS
            " -fsanitize=${VOIDSCOPE_SANITIZE} -fno-sanitize-recover=all -g1")
    endforeach()
endif()
set(strict $<$<BOOL:${VOIDSCOPE_WERROR}>:-Werror>)

find_package(Threads REQUIRED)
find_package(ZLIB)
find_library(JANSSON_LIBRARY jansson)
find_path(JANSSON_INCLUDE jansson.h)
find_path(OPENCL_INCLUDE CL/cl.h)
find_path(XXHASH_INCLUDE xxhash.h)
find_path(KISSFFT_INCLUDE kissfft/kissfft.hh)
find_path(GEMMI_INCLUDE gemmi/version.hpp)
if(NOT (OPENCL_INCLUDE AND ZLIB_FOUND AND JANSSON_LIBRARY AND JANSSON_INCLUDE AND XXHASH_INCLUDE
        AND GEMMI_INCLUDE AND KISSFFT_INCLUDE))
    message(FATAL_ERROR "voidscope needs the development files of gemmi, jansson, KISS FFT, xxhash, "
        "zlib and OpenCL. On Debian or Ubuntu:\n  apt install gemmi-dev libjansson-dev "
        "libkissfft-dev libxxhash-dev zlib1g-dev opencl-c-headers")
endif()
find_library(GEMMI_LIBRARY gemmi_cpp) # gemmi 0.7 has one; before that it is all headers

add_library(dependencies INTERFACE)
target_include_directories(dependencies INTERFACE include src ${PROJECT_BINARY_DIR}/generated)
target_include_directories(dependencies SYSTEM INTERFACE
    ${JANSSON_INCLUDE} ${XXHASH_INCLUDE} ${GEMMI_INCLUDE} ${KISSFFT_INCLUDE} ${OPENCL_INCLUDE})
if(VOIDSCOPE_SELF_CONTAINED)
    include(packaging/self_contained.cmake)
else()
    target_link_libraries(dependencies INTERFACE ZLIB::ZLIB ${JANSSON_LIBRARY})
endif()
target_link_libraries(dependencies INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m
    $<$<BOOL:${GEMMI_LIBRARY}>:${GEMMI_LIBRARY}>)

include(tools/embed.cmake)
include(tools/embedded_files.cmake)
include(tools/report_assets.cmake)
write_embedded(${PROJECT_BINARY_DIR}/generated)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.c src/*/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/((cli|mpi)/[^/]*|pores/sphere_grid_variant.c)$")
file(GLOB simd_sources CONFIGURE_DEPENDS src/*/*.simd.c)
list(REMOVE_ITEM library_sources ${simd_sources})
# No device has to match these to the bit.
set_source_files_properties(src/landscape/brick_weights.simd.c src/potential/direct_sum.simd.c
    src/landscape/landscape.simd.c src/potential/helium_kernels.simd.c src/gcmc/kernels.simd.c
    src/diffusion/kernels.simd.c
    PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-fno-trapping-math")
set_source_files_properties(src/pores/kernels.simd.c src/pores/geometry_kernels.simd.c
    PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
add_library(objects OBJECT ${library_sources} ${PROJECT_BINARY_DIR}/generated/embedded.c)
target_link_libraries(objects PRIVATE dependencies)
target_compile_options(objects PRIVATE ${strict})
set(library_objects $<TARGET_OBJECTS:objects>)

set(instruction_sets portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND instruction_sets avx2 avx512)
    set(avx2_flags -mavx2 -mfma)
    set(avx512_flags -mavx512f -mavx512vl -mavx512dq)
endif()
foreach(simd ${instruction_sets})
    add_library(objects_${simd} OBJECT ${simd_sources})
    target_link_libraries(objects_${simd} PRIVATE dependencies)
    target_compile_definitions(objects_${simd} PRIVATE VS_SIMD=${simd})
    target_compile_options(objects_${simd} PRIVATE ${${simd}_flags} ${strict})
    if(CMAKE_C_COMPILER_ID STREQUAL GNU) # that pass leaves a kernel's inner loops scalar
        target_compile_options(objects_${simd} PRIVATE -fno-loop-unroll-and-jam)
    endif()
    if(VOIDSCOPE_SANITIZE AND ${simd}_flags) # other builds are left for ccache to share
        target_precompile_headers(objects_${simd} PRIVATE <immintrin.h>)
    endif()
    list(APPEND library_objects $<TARGET_OBJECTS:objects_${simd}>)
    foreach(culled 0 1)
        set(variant vs_grid_${simd}_${culled})
        add_library(${variant} OBJECT src/pores/sphere_grid_variant.c)
        target_link_libraries(${variant} PRIVATE dependencies)
        target_compile_definitions(${variant} PRIVATE VARIANT=${variant} CULLED=${culled})
        target_compile_options(${variant} PRIVATE ${${simd}_flags} ${strict})
        list(APPEND library_objects $<TARGET_OBJECTS:${variant}>)
    endforeach()
endforeach()

add_library(voidscope_shared SHARED ${library_objects})
add_library(voidscope_static STATIC ${library_objects})
foreach(library voidscope_shared voidscope_static)
    target_link_libraries(${library} PRIVATE dependencies)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME voidscope LINKER_LANGUAGE CXX)
endforeach()
set_target_properties(voidscope_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(voidscope_shared PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/src/cli/main.c$")
add_library(commands OBJECT ${cli_sources})
add_executable(voidscope src/cli/main.c)
set(programs voidscope)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
    add_executable(voidscope-mpi src/mpi/main.c)
    target_link_libraries(voidscope-mpi PRIVATE MPI::MPI_C)
    list(APPEND programs voidscope-mpi)
endif()

target_link_libraries(commands PUBLIC voidscope_static)
target_compile_options(commands PUBLIC ${strict})
foreach(program ${programs})
    target_link_libraries(${program} PRIVATE commands)
endforeach()

if(SKBUILD)
    include(packaging/wheel.cmake)
else()
    include(packaging/install.cmake)
endif()

if(VOIDSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_dependencies(voidscope_tests ${programs})
endif()
