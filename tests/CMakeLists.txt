find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(LibXml2 REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE ds_bridge ds_parse ds_net ds_sql rapidcheck
                                         GTest::gmock GTest::gtest_main)
# Optimising the tests' own code would only make them slower to build.
target_compile_options(unit-tests PRIVATE -O0)
set_target_properties(unit-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)

add_executable(html-bench EXCLUDE_FROM_ALL bench/html_bench.cpp)
target_link_libraries(html-bench PRIVATE ds_parse ds_net LibXml2::LibXml2)
