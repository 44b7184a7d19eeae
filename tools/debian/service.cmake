# Adds to the package's files what makes it a service. CPack runs this before it packs them.
set(here ${CMAKE_CURRENT_LIST_DIR})
set(root ${CPACK_TEMPORARY_DIRECTORY})

function(add_file from to)
    configure_file(${from} ${root}/${to} COPYONLY NO_SOURCE_PERMISSIONS)
endfunction()

add_file(${here}/ds.conf etc/ds.conf)
add_file(${here}/default etc/default/ds)
add_file(${here}/logrotate etc/logrotate.d/ds)
add_file(${here}/sysusers usr/lib/sysusers.d/ds.conf)
add_file(${here}/tmpfiles usr/lib/tmpfiles.d/ds.conf)
add_file(${here}/changelog usr/share/doc/ds/changelog)
add_file(${here}/copyright usr/share/doc/ds/copyright)
add_file(${here}/lintian-overrides usr/share/lintian/overrides/ds)
foreach(unit ds-reindex.service ds-reindex.timer ds-serve.service ds-watch.service)
    add_file(${root}/usr/share/ds/pipelines/${unit} lib/systemd/system/${unit})
endforeach()

file(GLOB pages ${root}/usr/share/man/*/*)
execute_process(COMMAND gzip -9n ${pages} ${root}/usr/share/doc/ds/changelog COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND chmod -R u+w,go=u,go-w ${root} COMMAND_ERROR_IS_FATAL ANY)
