# Each folder is one target, which holds the sources of its subfolders too, apart from those
# named after EXCEPT. A folder may use only the folders in the paragraphs above its own.
function(ds_library folder)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "" EXCEPT)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
    foreach(subfolder IN LISTS library_EXCEPT)
        list(FILTER sources EXCLUDE REGEX "^${folder}/${subfolder}/")
    endforeach()
    string(REPLACE / _ target ds_${folder})
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PUBLIC ${library_UNPARSED_ARGUMENTS})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
endfunction()

ds_library(base with_zstd with_xxhash with_icu Threads::Threads)
target_include_directories(ds_base PUBLIC .)
target_compile_definitions(ds_base PUBLIC DS_VERSION="${PROJECT_VERSION}")

ds_library(process ds_base with_boost_process)
ds_library(url ds_base)
ds_library(text ds_base with_stemmer)

ds_library(record ds_url with_simdjson)
ds_library(config ds_process ds_url ds_text with_re2)
ds_library(query ds_text ds_url)

ds_library(scope ds_record ds_config)
ds_library(filter ds_record ds_config)
ds_library(index ds_record ds_query)

ds_library(response ds_scope)
ds_library(ledger ds_scope with_sqlite)
ds_library(search ds_index ds_config EXCEPT opensearch)

ds_library(extract ds_response with_expat ${DS_TAGLIB})
target_include_directories(ds_extract SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS} ${GMIME_INCLUDE_DIRS})
ds_library(source ds_response EXCEPT sql)
target_include_directories(ds_source SYSTEM PUBLIC ${CURL_INCLUDE_DIRS})
ds_library(source/sql ds_response with_sqlite PostgreSQL::PostgreSQL ${DS_MARIADB})
ds_library(search/opensearch ds_search)
target_include_directories(ds_search_opensearch SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})

ds_library(ingest ds_ledger ds_search_opensearch)
ds_library(guard ds_ledger)
ds_library(archie ds_ledger ds_source ds_extract)

ds_library(crawl ds_guard ds_ingest ds_response)
ds_library(bridge ds_guard ds_ingest ds_source)
ds_library(serve ds_search_opensearch ds_archie ${DS_MICROHTTPD})

ds_library(sweep ds_crawl)
ds_library(report ds_crawl)

ds_library(supervise ds_sweep)
ds_library(dump ds_report ds_archie)

# Each tool links the rest of what its own part of these needs.
ds_library(cli ds_config EXCEPT crawl search)
ds_library(cli/crawl ds_cli)
ds_library(cli/search ds_cli ds_search)

# A tool must be able to take some files of these without the libraries that the others need.
set_target_properties(ds_process ds_record ds_cli ds_cli_crawl PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(archie/entries.cpp base/lazy.cpp extract/archive/archive.cpp url/resolver.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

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

foreach(ending html css js)
    file(READ serve/page.${ending} asset_${ending})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS serve/page.${ending})
endforeach()
configure_file(serve/assets.cpp.in assets.cpp @ONLY)
target_sources(ds_serve PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)

set(entities ${CMAKE_CURRENT_BINARY_DIR}/entities.inc)
add_custom_command(OUTPUT ${entities} DEPENDS extract/html/entities.py
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract/html/entities.py ${entities})
target_sources(ds_extract PRIVATE ${entities})
target_include_directories(ds_extract PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
