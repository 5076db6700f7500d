cmake_minimum_required(VERSION 3.21)
project(tally LANGUAGES CXX)

add_library(tally SHARED src/tally.cpp)
target_include_directories(tally PUBLIC include)

find_package(cxxmirror CONFIG REQUIRED)
cxxmirror_add_package(tally TARGET tally HEADERS include/tally.hpp NAMESPACES tally)
