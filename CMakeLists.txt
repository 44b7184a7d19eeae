cmake_minimum_required(VERSION 3.25)
project(ds VERSION 0.3.0 LANGUAGES C CXX)

option(DS_TESTS "Build the unit tests and the benchmark programs" OFF)
option(DS_WERROR "Treat warnings as errors" OFF)
option(DS_FUZZ "Build for libFuzzer, with clang" OFF)
set(DS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(glue_options $<$<CONFIG:Release>:-O1>)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

# Aggregates here are often initialised in part, on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffunction-sections -fdata-sections
                    $<$<BOOL:${DS_WERROR}>:-Werror>)
add_link_options(-Wl,--gc-sections $<$<BOOL:${DS_WERROR}>:-Wl,--fatal-warnings>)
# With this much memory to itself, GCC does not stop to collect garbage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
add_compile_definitions(DS_VERSION="${PROJECT_VERSION}")
include_directories(lib)
if(DS_SANITIZE)
    add_compile_options(-g1 -fsanitize=${DS_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${DS_SANITIZE})
endif()

if(DS_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Programs link the system's libraries dynamically, so that its security updates reach them. Only a
# program with the property DS_STATIC does not, because loading them takes longer than a search.
set(is_static $<BOOL:$<TARGET_PROPERTY:DS_STATIC>>)
function(ds_dependency name)
    add_library(${name} INTERFACE)
    foreach(library IN LISTS ARGN)
        find_library(DS_SHARED_${library} ${library} REQUIRED)
        find_library(DS_ARCHIVE_${library} lib${library}.a REQUIRED)
        target_link_libraries(${name} INTERFACE
                              $<IF:${is_static},${DS_ARCHIVE_${library}},${DS_SHARED_${library}}>)
    endforeach()
endfunction()

ds_dependency(with_icu icuuc icudata)
ds_dependency(with_expat expat)
ds_dependency(with_re2 re2)
ds_dependency(with_sqlite sqlite3)
ds_dependency(with_stemmer stemmer)
ds_dependency(with_xxhash xxhash)
ds_dependency(with_zstd zstd)
ds_dependency(with_boost_process boost_filesystem)
find_library(DS_TAGLIB tag REQUIRED)
find_library(DS_QPDF qpdf REQUIRED)

# Only the headers of these are needed: lib/base/lazy.hpp loads them when they are first called.
find_package(CURL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenSSL REQUIRED)
find_path(DS_MD4C_HEADERS md4c.h REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMIME REQUIRED gmime-3.0)
pkg_check_modules(SMBCLIENT REQUIRED smbclient)

pkg_check_modules(GSF REQUIRED IMPORTED_TARGET libgsf-1)
find_package(PostgreSQL REQUIRED)
find_library(DS_MARIADB mariadb REQUIRED)
find_library(DS_MICROHTTPD microhttpd REQUIRED)

# Debian has no static simdjson, so a static program cannot read records.
find_library(DS_SIMDJSON simdjson REQUIRED)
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
    foreach(example ds-reindex.service ds-serve.service ds-watch.service curl.sh javascript.conf)
        set(path "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/ds/pipelines/${example}")
        file(READ "${path}" text)
        string(REPLACE /usr/local/ "${CMAKE_INSTALL_PREFIX}/" text "${text}")
        file(WRITE "${path}" "${text}")
    endforeach()
]])
include(tools/package.cmake)
