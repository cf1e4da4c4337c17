find_jar(JUNIT_JAR junit4)
find_jar(HAMCREST_JAR hamcrest)
if(NOT JUNIT_JAR OR NOT HAMCREST_JAR)
  message(FATAL_ERROR "The tests need JUnit 4. Install junit4, or set JUNIT_JAR and HAMCREST_JAR.")
endif()

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *.java)
add_jar(tests ${tests} INCLUDE_JARS classes peersim-doubles ${JUNIT_JAR})

# Runs the tests against the finished jar, with this in PeerSim's place.
# The heap is of a fixed size and all resident, so that only native memory can make the process grow.
function(add_junit_test name peersim)
  cmake_path(CONVERT "${CMAKE_CURRENT_BINARY_DIR}/tests.jar;${jar};${peersim};${JUNIT_JAR};${HAMCREST_JAR}"
    TO_NATIVE_PATH_LIST class_path)
  add_test(NAME ${name}
    COMMAND ${Java_JAVA_EXECUTABLE} -Xcheck:jni --enable-native-access=ALL-UNNAMED -Xms512m -Xmx512m -XX:+AlwaysPreTouch
            -cp "${class_path}"
            org.junit.runner.JUnitCore ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

add_junit_test(queue ${PROJECT_BINARY_DIR}/peersim-doubles.jar soonest.peersim.SoonestQueueTest)
add_junit_test(memory ${PROJECT_BINARY_DIR}/peersim-doubles.jar soonest.peersim.MemoryTest)

# A double in the jar could take the place of PeerSim's own class.
add_test(NAME no-doubles-in-the-jar COMMAND ${Java_JAR_EXECUTABLE} --list --file ${jar})
set_tests_properties(no-doubles-in-the-jar PROPERTIES FAIL_REGULAR_EXPRESSION "(^|\n)peersim/")

set(PEERSIM_LIB "" CACHE PATH "The folder with PeerSim's own jars, to test on those too")
if(PEERSIM_LIB)
  add_junit_test(queue-on-peersim ${PEERSIM_LIB}/* soonest.peersim.SoonestQueueTest)
  add_test(NAME example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example ${jar} ${PEERSIM_LIB})
endif()
