# Most of a build's time would go into the same headers, so they are compiled once. The folders
# that use "config" take it, and "record", from a second set.
set(standard_headers <algorithm> <array> <charconv> <chrono> <deque> <filesystem> <functional> <map>
                     <memory> <mutex> <optional> <set> <span> <string> <thread> <unordered_map>
                     <unordered_set> <variant> <vector> <fmt/core.h>)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
foreach(headers standard common)
    add_library(${headers}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
    target_precompile_headers(${headers}_headers PRIVATE ${standard_headers})
endforeach()
target_precompile_headers(common_headers PRIVATE config/config.hpp record/record.hpp)

# Makes the target for one folder, with its subfolders. Its sources are compiled as one file.
#
#   USES    every folder whose headers it includes; each must be defined above it
#   LINKS   the system's libraries that it calls
#   EXCEPT  subfolders that are targets of their own
#   APART   sources for a second file, so that a tool can link one file without the libraries that
#           the other needs
#   GLUE    no time is spent in this code, so it is optimised less and compiles faster
function(ds_library folder)
    cmake_parse_arguments(PARSE_ARGV 1 library GLUE "" "USES;LINKS;EXCEPT;APART")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
    foreach(subfolder IN LISTS library_EXCEPT)
        list(FILTER sources EXCLUDE REGEX "^${folder}/${subfolder}/")
    endforeach()
    string(REPLACE / _ target ds_${folder})
    add_library(${target} STATIC ${sources})

    set(headers standard_headers)
    foreach(used IN LISTS library_USES)
        string(REPLACE / _ other ds_${used})
        if(NOT TARGET ${other})
            message(FATAL_ERROR "${folder} uses ${used}, which is not above it")
        endif()
        target_link_libraries(${target} PUBLIC ${other})
        if(used MATCHES "^(config|ledger|search|cli)$")
            set(headers common_headers)
        endif()
    endforeach()
    target_link_libraries(${target} PUBLIC ${library_LINKS})
    target_precompile_headers(${target} REUSE_FROM ${headers})
    target_compile_options(${target} PRIVATE $<$<BOOL:${library_GLUE}>:${glue_options}>)

    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP main)
    list(TRANSFORM library_APART PREPEND ${folder}/)
    set_source_files_properties(${library_APART} PROPERTIES UNITY_GROUP apart)
endfunction()

ds_library(base LINKS with_zstd with_xxhash with_icu Threads::Threads APART lazy.cpp)
# It compiles fmt's own code, which the precompiled headers only declare.
set_source_files_properties(base/format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            SKIP_PRECOMPILE_HEADERS ON)

ds_library(process GLUE USES base LINKS with_boost_process APART process.cpp programs.cpp)
ds_library(url USES base APART resolver.cpp)
ds_library(text USES base LINKS with_stemmer)
ds_library(access USES base APART accounts.cpp file_rights.cpp)

ds_library(tuning GLUE USES base url)
ds_library(vectors USES base)
ds_library(erasure GLUE USES base url)

ds_library(record USES access base url LINKS with_simdjson APART decode.cpp json_value.cpp)
ds_library(config GLUE USES access base process text tuning url LINKS with_re2)
ds_library(query USES base text url)

ds_library(scope USES base config record url)
ds_library(media USES base config url)
ds_library(index USES access base query record text tuning url vectors)

ds_library(filter GLUE USES base config process record scope text url)
ds_library(response USES base config media record scope url)
ds_library(ledger USES access base media record scope url vectors LINKS with_sqlite)
ds_library(search USES base config erasure index media query record text url vectors EXCEPT opensearch)

ds_library(embed GLUE USES base config record search tuning vectors)
target_include_directories(ds_embed SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
ds_library(extract USES base config media process record response scope text url
           LINKS with_expat ${DS_TAGLIB} EXCEPT ole
           APART archive/archive.cpp archive/members.cpp archive/unpacker.cpp html/forms.cpp
                 html/reference.cpp html/tokenizer.cpp)
target_include_directories(ds_extract SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS} ${GMIME_INCLUDE_DIRS}
                           ${OPENSSL_INCLUDE_DIR} ${DS_MD4C_HEADERS})
ds_library(extract/ole USES base extract text url LINKS PkgConfig::GSF)
ds_library(source USES access base config extract media process record response scope url EXCEPT sql)
target_include_directories(ds_source SYSTEM PUBLIC ${CURL_INCLUDE_DIRS} ${SMBCLIENT_INCLUDE_DIRS})
ds_library(source/sql USES base config record response text url
           LINKS with_sqlite PostgreSQL::PostgreSQL ${DS_MARIADB})
ds_library(search/opensearch GLUE USES access base config erasure index query record search text url vectors)
target_include_directories(ds_search_opensearch SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})

ds_library(ingest GLUE USES base config erasure index ledger process record response scope search search/opensearch url)
ds_library(guard GLUE USES access base config ledger record scope url)
ds_library(archie USES access base config extract index ledger media process scope source text url APART entries.cpp)

ds_library(crawl USES base config erasure guard ingest ledger media record scope url)
ds_library(bridge GLUE USES base config guard ingest ledger media process source url)

ds_library(sweep GLUE USES access config crawl guard ledger media scope url)
ds_library(report GLUE USES access base config crawl embed erasure guard ingest ledger record scope search search/opensearch text url EXCEPT status)
ds_library(report/status GLUE USES base crawl erasure extract index ingest ledger record search/opensearch text)

ds_library(supervise GLUE USES base config crawl embed erasure guard ingest ledger process response scope source sweep url)
ds_library(dump GLUE USES archie base config erasure extract index ingest ledger query record report source text)
ds_library(serve USES access archie base config extract media query record report/status search search/opensearch source text url
           LINKS ${DS_MICROHTTPD})

ds_library(cli GLUE USES access base config record EXCEPT embed erase fetch run search show APART stage.cpp)
ds_library(cli/embed GLUE USES base cli embed ingest search url)
ds_library(cli/erase GLUE USES base cli config crawl ingest url)
ds_library(cli/fetch GLUE USES cli crawl ledger response)
ds_library(cli/run GLUE USES base cli config crawl filter ingest ledger process supervise)
ds_library(cli/search GLUE USES access base cli config query search text)
ds_library(cli/show GLUE USES base cli cli/search ledger record search url)

# Plug-ins written for the Sun ONE robot include its headers by these names.
install(FILES filter/robotapi.h DESTINATION include/ds)
foreach(header cscinfo.h csinfo.h csmem.h filterrules.h soif.h base/systems.h
               libcs/adt.h libcs/cs.h libcs/csidcf.h libcs/log.h libcs/pblock.h)
    file(CONFIGURE OUTPUT include/${header} CONTENT "#include <robotapi.h>\n")
endforeach()
install(FILES filter/getopt.h DESTINATION include/ds/libcs)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include/ DESTINATION include/ds)
configure_file(filter/ds-robotapi.pc.in ds-robotapi.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ds-robotapi.pc DESTINATION share/pkgconfig)

file(GLOB assets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/serve
     serve/*.html serve/*.css serve/*.js serve/mcp/*.json serve/words/*.txt)
foreach(asset IN LISTS assets)
    file(READ serve/${asset} bytes)
    string(APPEND asset_rows "{\"${asset}\", R\"asset(${bytes})asset\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS serve/${asset})
endforeach()
configure_file(serve/assets.cpp.in assets.cpp @ONLY)
target_sources(ds_serve PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp PROPERTIES UNITY_GROUP main)

set(entities ${CMAKE_CURRENT_BINARY_DIR}/entities.inc)
add_custom_command(OUTPUT ${entities} DEPENDS extract/html/entities.py
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract/html/entities.py ${entities})
target_sources(ds_extract PRIVATE ${entities})
target_include_directories(ds_extract PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
