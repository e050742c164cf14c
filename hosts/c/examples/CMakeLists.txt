# Builds against an installed copy: cmake -S . -B build -DCMAKE_PREFIX_PATH=~/.local
cmake_minimum_required(VERSION 3.21)
project(clearway_examples C CXX)
find_package(clearway 0.1 REQUIRED)

set(CMAKE_C_STANDARD 99)
add_executable(door door.c)
target_link_libraries(door PRIVATE clearway::static)

set(CMAKE_CXX_STANDARD 17)
add_executable(crowd crowd.cpp)
target_link_libraries(crowd PRIVATE clearway::shared)
