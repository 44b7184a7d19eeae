# One target for each folder. A folder may use only those in the paragraphs above its own.
function(ds_library folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_library(ds_${folder} STATIC ${sources})
    target_link_libraries(ds_${folder} PUBLIC ${ARGN})
    set_target_properties(ds_${folder} PROPERTIES UNITY_BUILD ON)
endfunction()

ds_library(base with_zstd with_xxhash with_icu with_boost_process Threads::Threads)
target_include_directories(ds_base PUBLIC .)
target_compile_definitions(ds_base PUBLIC DS_VERSION="${PROJECT_VERSION}")

ds_library(url ds_base)
set_source_files_properties(url/resolver.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
ds_library(text ds_base with_stemmer)

ds_library(record ds_url with_simdjson)
ds_library(config ds_url ds_text with_re2)
ds_library(query ds_text ds_url)

ds_library(policy ds_record ds_config)

ds_library(parse ds_policy with_expat ${DS_TAGLIB})
target_include_directories(ds_parse SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS} ${GMIME_INCLUDE_DIRS})
ds_library(raf ds_record ds_config)
ds_library(index ds_record ds_query)

ds_library(ledger ds_policy with_sqlite)
ds_library(net ds_policy)
target_include_directories(ds_net SYSTEM PUBLIC ${CURL_INCLUDE_DIRS})
ds_library(exec ds_policy)
ds_library(sql ds_policy with_sqlite PostgreSQL::PostgreSQL ${DS_MARIADB})

ds_library(search ds_index ds_config)
ds_library(cluster ds_search)
target_include_directories(ds_cluster SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
ds_library(run ds_ledger ds_cluster)
ds_library(bridge ds_run ds_net)
ds_library(sites ds_ledger ds_net ds_parse)
ds_library(dump ds_run ds_sites)

# Each tool links the rest of what its own part of this needs.
ds_library(cli ds_config)
ds_library(serve ds_cluster ds_sites ${DS_MICROHTTPD})

# A tool must be able to take some files of these without the libraries that the others need.
set_target_properties(ds_record ds_cli PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(base/guard.cpp base/lazy.cpp base/process.cpp base/process_tree.cpp base/programs.cpp
                            parse/archive.cpp sites/entries.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Plug-ins written for the Sun ONE robot include its headers by these names.
install(FILES raf/robotapi.h DESTINATION include/ds)
foreach(header cscinfo.h csinfo.h csmem.h filterrules.h soif.h base/systems.h
               libcs/adt.h libcs/cs.h libcs/csidcf.h libcs/log.h libcs/pblock.h)
    file(CONFIGURE OUTPUT include/${header} CONTENT "#include <robotapi.h>\n")
endforeach()
install(FILES raf/getopt.h DESTINATION include/ds/libcs)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include/ DESTINATION include/ds)
configure_file(raf/ds-robotapi.pc.in ds-robotapi.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ds-robotapi.pc DESTINATION share/pkgconfig)

foreach(ending html css js)
    file(READ serve/page.${ending} asset_${ending})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS serve/page.${ending})
endforeach()
configure_file(serve/assets.cpp.in assets.cpp @ONLY)
target_sources(ds_serve PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)

set(entities ${CMAKE_CURRENT_BINARY_DIR}/entities.inc)
add_custom_command(OUTPUT ${entities} DEPENDS parse/entities.py
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/parse/entities.py ${entities})
target_sources(ds_parse PRIVATE ${entities})
target_include_directories(ds_parse PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
