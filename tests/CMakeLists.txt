find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(LibXml2 REQUIRED)

# The tests replay the seeds, so every build has the targets.
add_library(fuzz-targets STATIC fuzz/targets.cpp fuzz/compound_file.cpp fuzz/documents.cpp
                                fuzz/news_server.cpp fuzz/segment.cpp fuzz/stored.cpp)
target_link_libraries(fuzz-targets PUBLIC ds_bridge ds_archie ds_dump ds_supervise ds_serve ds_extract_ole
                      ds_source_sql LibArchive::LibArchive PkgConfig::GSF)
target_compile_definitions(fuzz-targets PUBLIC DS_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
set_target_properties(fuzz-targets PROPERTIES UNITY_BUILD ON)
target_precompile_headers(fuzz-targets REUSE_FROM common_headers)
target_compile_options(fuzz-targets PRIVATE ${glue_options})
if(DS_FUZZ)
    add_executable(fuzzer fuzz/main.cpp)
    target_link_libraries(fuzzer PRIVATE fuzz-targets -fsanitize=fuzzer)
else()
    add_library(fuzz-entry OBJECT fuzz/main.cpp)
    target_link_libraries(fuzz-entry PRIVATE fuzz-targets)
endif()

add_library(fault MODULE support/fault.c)
target_compile_options(fault PRIVATE -fno-sanitize=all)
target_link_options(fault PRIVATE -fno-sanitize=all)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE fuzz-targets rapidcheck GTest::gmock GTest::gtest_main)
# Optimising the tests' own code would only make them slower to build.
target_compile_options(unit-tests PRIVATE -O0)
set_target_properties(unit-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)

add_executable(html-bench EXCLUDE_FROM_ALL bench/html_bench.cpp)
target_link_libraries(html-bench PRIVATE ds_extract ds_source LibXml2::LibXml2)
add_executable(search-bench EXCLUDE_FROM_ALL bench/search_bench.cpp)
target_link_libraries(search-bench PRIVATE ds_search)
add_executable(vector-bench EXCLUDE_FROM_ALL bench/vector_bench.cpp)
target_link_libraries(vector-bench PRIVATE ds_search)
