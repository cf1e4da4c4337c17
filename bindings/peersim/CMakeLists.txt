cmake_minimum_required(VERSION 3.21)
project(soonest-peersim LANGUAGES C)

include(../c/cmake/defaults.cmake)
add_subdirectory(../c soonest)

find_package(Java 11 REQUIRED COMPONENTS Development)
include(UseJava)
set(CMAKE_JAVA_COMPILE_FLAGS --release 11 -Xlint:all,-path)
if(CMAKE_COMPILE_WARNING_AS_ERROR)
  list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Werror)
endif()

# PeerSim is in no registry, so the binding is compiled against doubles of the few types that it uses.
file(GLOB_RECURSE doubles CONFIGURE_DEPENDS doubles/*.java)
add_jar(peersim-doubles ${doubles})

# The headers must be those of the JDK that compiles the classes.
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(GET javac PARENT_PATH jdk_bin)
find_path(JNI_HEADERS jni.h HINTS ${jdk_bin}/../include REQUIRED)

add_library(soonest_peersim MODULE native/native_queue.c)
target_include_directories(soonest_peersim SYSTEM PRIVATE ${JNI_HEADERS} ${JNI_HEADERS}/linux)
target_link_libraries(soonest_peersim PRIVATE soonest::soonest)
target_link_options(soonest_peersim PRIVATE LINKER:--exclude-libs,ALL,--gc-sections,--strip-debug)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.java)
add_jar(classes ${sources} INCLUDE_JARS peersim-doubles)

set(jar ${PROJECT_BINARY_DIR}/soonest-peersim.jar)
set(library soonest/peersim/${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}/libsoonest_peersim.so)
add_custom_command(OUTPUT ${jar}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:soonest_peersim> ${library}
  COMMAND ${CMAKE_COMMAND} -E copy classes.jar ${jar}
  COMMAND ${Java_JAR_EXECUTABLE} --update --file ${jar} ${library}
  DEPENDS soonest_peersim classes ${PROJECT_BINARY_DIR}/classes.jar
  VERBATIM)
add_custom_target(soonest-peersim ALL DEPENDS ${jar})

if(SOONEST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
