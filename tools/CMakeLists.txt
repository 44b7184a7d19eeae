set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

# The further arguments are the folders of lib/ whose headers the source includes. Only the shared
# libraries that a program really calls are loaded when it starts.
function(ds_program name source)
    add_executable(${name} ${source})
    list(TRANSFORM ARGN REPLACE / _)
    list(TRANSFORM ARGN PREPEND ds_)
    target_link_libraries(${name} PRIVATE ${ARGN})
    target_precompile_headers(${name} REUSE_FROM common_headers)
    target_compile_options(${name} PRIVATE ${glue_options})
    target_link_options(${name} PRIVATE -Wl,--as-needed)
endfunction()

# A program that only the tools start.
function(ds_helper name source)
    ds_program(${name} ${source} ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec/ds)
    install(TARGETS ${name} DESTINATION libexec/ds)
endfunction()

# It ends the children of a tool that is killed.
ds_helper(ds-guard guard.cpp process)

# ds-parse starts these for a PDF that may have notes, and for the old formats of Office.
ds_helper(ds-pdf-notes pdf-notes.cpp base)
target_link_libraries(ds-pdf-notes PRIVATE ${DS_QPDF})
ds_helper(ds-ole ole.cpp base extract/ole)

function(ds_tool name)
    ds_program(${name} ${name}.cpp ${ARGN})
    add_dependencies(${name} ds-guard)
    install(TARGETS ${name})
    install(FILES completion/ds.bash DESTINATION share/bash-completion/completions RENAME ${name})
endfunction()

# Debian's zsh looks in one folder under /usr, and in another under /usr/local.
install(CODE "set(zsh site-functions)
              if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
                  set(zsh vendor-completions)
              endif()")
install(FILES completion/_ds DESTINATION "share/zsh/\${zsh}")

ds_tool(ds-list base cli crawl ingest ledger report source)
ds_tool(ds-fetch base cli cli/fetch source)
ds_tool(ds-exec cli cli/fetch source)
ds_tool(ds-sql base cli cli/fetch source/sql)
ds_tool(ds-bridge base bridge cli record)
ds_tool(ds-parse cli extract process response scope)
add_dependencies(ds-parse ds-pdf-notes ds-ole)
ds_tool(ds-filter base cli filter scope)
foreach(prefix libcs_ SOIF_ cslog_)
    target_link_options(ds-filter PRIVATE "-Wl,--export-dynamic-symbol=${prefix}*")
endforeach()
ds_tool(ds-index base cli cli/embed crawl dump ingest scope)
ds_tool(ds-dump cli config dump search)
ds_tool(ds-run base cli cli/run config ingest supervise url)
ds_tool(ds-why base cli config crawl report)
ds_tool(ds-serve base cli cli/search embed index process serve)
ds_tool(ds-show cli cli/show index search/opensearch)
ds_tool(ds-embed cli/embed)
ds_tool(ds-mcp base cli cli/search embed index search/opensearch serve)
ds_tool(ds-status base cli report/status)
ds_tool(ds-erase cli/erase)
ds_tool(ds-sites archie base cli)

# Starting is most of what one search costs, so ds-query leaves clusters to a twin.
ds_program(cluster-query ds-query.cpp cli cli/search embed index search/opensearch)
target_compile_definitions(cluster-query PRIVATE DS_WITH_CLUSTER)
set_target_properties(cluster-query PROPERTIES OUTPUT_NAME ds-query
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec/ds)
install(TARGETS cluster-query DESTINATION libexec/ds)
ds_tool(ds-query cli cli/search embed index search/opensearch)

# These two read no fetched content, and are started often.
if(NOT DS_SANITIZE)
    foreach(program ds-query ds-guard)
        set_target_properties(${program} PROPERTIES DS_STATIC ON)
        # ICU's plug-in loader is never called, but its dlopen would draw a warning from the linker.
        target_link_options(${program} PRIVATE -static -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=abort)
    endforeach()
endif()
