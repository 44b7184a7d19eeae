set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

# Only the shared libraries that a tool really calls are loaded when it starts.
function(ds_tool name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ds_cli ${ARGN})
    target_link_options(${name} PRIVATE -Wl,--as-needed)
    if(NOT DS_SANITIZE)
        target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
    install(TARGETS ${name})
endfunction()

ds_tool(ds-list ds_run ds_net)
ds_tool(ds-fetch ds_run ds_net)
ds_tool(ds-exec ds_run ds_exec)
ds_tool(ds-sql ds_run ds_sql)
ds_tool(ds-bridge ds_bridge)
ds_tool(ds-parse ds_parse ds_policy)
ds_tool(ds-filter ds_policy)
ds_tool(ds-index ds_run)
ds_tool(ds-run ds_run)
ds_tool(ds-why ds_run)
ds_tool(ds-serve ds_serve)

# Starting is most of what one search costs.
ds_tool(ds-query ds_search)
if(NOT DS_SANITIZE)
    set_target_properties(ds-query PROPERTIES DS_STATIC ON)
    # ICU's plug-in loader is never called, but its dlopen would draw a warning from the linker.
    target_link_options(ds-query PRIVATE -static -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=abort)
endif()
