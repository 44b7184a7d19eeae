set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

# Only the shared libraries that a tool really calls are loaded when it starts.
function(ds_program name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN} ds_cli)
    target_link_options(${name} PRIVATE -Wl,--as-needed)
    if(NOT DS_SANITIZE)
        target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
endfunction()

# The tools start it, to end their children when they are killed themselves.
ds_program(ds-guard guard.cpp ds_process)
set_target_properties(ds-guard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec/ds)
install(TARGETS ds-guard DESTINATION libexec/ds)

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

ds_tool(ds-list ds_report ds_source)
ds_tool(ds-fetch ds_cli_crawl ds_crawl ds_source)
ds_tool(ds-exec ds_cli_crawl ds_crawl ds_source)
ds_tool(ds-sql ds_cli_crawl ds_crawl ds_source_sql)
ds_tool(ds-bridge ds_bridge)
ds_tool(ds-parse ds_extract)
ds_tool(ds-filter ds_cli_crawl ds_filter ds_scope)
foreach(prefix libcs_ SOIF_ cslog_)
    target_link_options(ds-filter PRIVATE "-Wl,--export-dynamic-symbol=${prefix}*")
endforeach()
ds_tool(ds-index ds_cli_crawl ds_dump)
ds_tool(ds-dump ds_dump)
ds_tool(ds-run ds_cli_crawl ds_supervise ds_filter)
ds_tool(ds-why ds_report)
ds_tool(ds-serve ds_cli_search ds_serve)
ds_tool(ds-sites ds_archie)

# Starting is most of what one search costs, so ds-query leaves clusters to a twin.
ds_program(cluster-query ds-query.cpp ds_cli_search ds_search_opensearch)
target_compile_definitions(cluster-query PRIVATE DS_WITH_CLUSTER)
set_target_properties(cluster-query PROPERTIES OUTPUT_NAME ds-query
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec/ds)
install(TARGETS cluster-query DESTINATION libexec/ds)
ds_tool(ds-query ds_cli_search)
if(NOT DS_SANITIZE)
    set_target_properties(ds-query PROPERTIES DS_STATIC ON)
    # ICU's plug-in loader is never called, but its dlopen would draw a warning from the linker.
    target_link_options(ds-query PRIVATE -static -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=abort)
endif()
