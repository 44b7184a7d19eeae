cmake_minimum_required(VERSION 3.25)
project(ds VERSION 0.1.0 LANGUAGES C CXX)

option(DS_TESTS "Build the unit tests and the benchmark programs" OFF)
option(DS_WERROR "Treat warnings as errors" OFF)
option(DS_FUZZ "Build for libFuzzer, with clang" OFF)
set(DS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Headers are most of what the compiler and the linter read, so they get many sources at a time.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

# Aggregates here are often initialised in part, on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffunction-sections -fdata-sections
                    $<$<BOOL:${DS_WERROR}>:-Werror>)
add_link_options(-Wl,--gc-sections $<$<BOOL:${DS_WERROR}>:-Wl,--fatal-warnings>)
if(DS_SANITIZE)
    add_compile_options(-g1 -fsanitize=${DS_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${DS_SANITIZE})
endif()

if(DS_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Every stage of a pipeline is a process, so whatever can be linked statically is: loading a
# shared library costs more than a small search.
function(ds_dependency name)
    set(files)
    foreach(library IN LISTS ARGN)
        find_library(DS_LIBRARY_${library} NAMES lib${library}.a ${library} REQUIRED)
        list(APPEND files ${DS_LIBRARY_${library}})
    endforeach()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${files})
endfunction()

ds_dependency(with_expat expat)
ds_dependency(with_re2 re2)
ds_dependency(with_sqlite sqlite3)
ds_dependency(with_stemmer stemmer)
ds_dependency(with_xxhash xxhash)
ds_dependency(with_zstd zstd)
ds_dependency(with_boost_process boost_filesystem)
find_library(DS_TAGLIB tag REQUIRED)

# Only the headers of these are needed: lib/base/lazy.hpp loads them when they are first called.
find_package(CURL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMIME REQUIRED gmime-3.0)

find_package(PostgreSQL REQUIRED)
find_library(DS_MARIADB mariadb REQUIRED)
find_library(DS_MICROHTTPD microhttpd REQUIRED)

# A program with the property DS_STATIC loads no library at all. The others share ICU, with its
# 30 MB of tables, and only they can read records, since Debian has no static simdjson.
set(is_static $<BOOL:$<TARGET_PROPERTY:DS_STATIC>>)
find_package(ICU REQUIRED COMPONENTS uc)
find_library(DS_SIMDJSON simdjson REQUIRED)
ds_dependency(with_static_icu icuuc icudata)
add_library(with_icu INTERFACE)
target_link_libraries(with_icu INTERFACE $<IF:${is_static},with_static_icu,ICU::uc>)
add_library(with_simdjson INTERFACE)
target_link_libraries(with_simdjson INTERFACE $<$<NOT:${is_static}>:${DS_SIMDJSON}>)

add_subdirectory(lib)
add_subdirectory(tools)
if(DS_TESTS)
    add_subdirectory(tests)
endif()

include(GNUInstallDirs)
foreach(section 1 3 5 7)
    install(DIRECTORY man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section}
            FILES_MATCHING PATTERN "*.${section}")
endforeach()
install(DIRECTORY pipelines DESTINATION ${CMAKE_INSTALL_DATADIR}/ds USE_SOURCE_PERMISSIONS)
install(CODE [[
    foreach(example ds-reindex.service curl.sh javascript.conf)
        set(path "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/ds/pipelines/${example}")
        file(READ "${path}" text)
        string(REPLACE /usr/local/share "${CMAKE_INSTALL_PREFIX}/share" text "${text}")
        file(WRITE "${path}" "${text}")
    endforeach()
]])
include(tools/package.cmake)
