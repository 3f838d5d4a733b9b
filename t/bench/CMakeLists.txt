add_executable(alternate alternate.cpp)
add_executable(paced paced.cpp)
add_custom_target(bench_tools DEPENDS alternate paced)
