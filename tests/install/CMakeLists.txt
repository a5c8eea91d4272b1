# A user's project, in C and in C++.
cmake_minimum_required(VERSION 3.13)
project(user C CXX)

find_package(reel 1.0 REQUIRED OPTIONAL_COMPONENTS formats)

configure_file(user.c user.cpp COPYONLY)
add_executable(user-c user.c)
add_executable(user-c++ ${CMAKE_CURRENT_BINARY_DIR}/user.cpp)

foreach(program user-c user-c++)
  if(reel_formats_FOUND)
    target_link_libraries(${program} PRIVATE reel::formats)
    target_compile_definitions(${program} PRIVATE WITH_FORMATS)
  else()
    target_link_libraries(${program} PRIVATE reel::reel)
  endif()
endforeach()
