cmake_minimum_required(VERSION 3.21)
project(soonest-peersim LANGUAGES C)

include(../c/cmake/defaults.cmake)
add_subdirectory(../c soonest)
get_directory_property(soonest_processor DIRECTORY ../c DEFINITION processor)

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
find_path(JNI_HEADERS jni.h HINTS ${jdk_bin}/../include $ENV{JAVA_HOME}/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_path(JNI_SYSTEM_HEADERS jni_md.h HINTS ${JNI_HEADERS} PATH_SUFFIXES linux darwin win32
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)

add_library(soonest_peersim SHARED native/native_queue.c)
target_compile_features(soonest_peersim PRIVATE c_std_11)
target_include_directories(soonest_peersim SYSTEM PRIVATE ${JNI_HEADERS} ${JNI_SYSTEM_HEADERS})
target_link_libraries(soonest_peersim PRIVATE soonest::c)

# The folder and the file have the names that NativeLibrary.java looks for.
if(APPLE)
  set(library macos-${soonest_processor}/libsoonest_peersim.dylib)
  target_link_options(soonest_peersim PRIVATE LINKER:-dead_strip)
elseif(WIN32)
  set(library windows-${soonest_processor}/soonest_peersim.dll)
  target_link_options(soonest_peersim PRIVATE $<$<BOOL:${MINGW}>:-static>)
else()
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  set(library ${system}-${soonest_processor}/libsoonest_peersim.so)
  target_link_options(soonest_peersim PRIVATE LINKER:--exclude-libs,ALL,--gc-sections,--strip-debug)
endif()
set(library soonest/peersim/${library})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.java)
add_jar(classes ${sources} INCLUDE_JARS peersim-doubles)

set(jar ${PROJECT_BINARY_DIR}/soonest-peersim.jar)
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
