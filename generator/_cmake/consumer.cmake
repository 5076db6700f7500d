# Only CMake knows what a target asks of its users, once generator expressions and dependencies are resolved.
# So it builds an empty library that uses the target, and a launcher records the two command lines.

function(_cxxmirror_add_consumer consumer target work)
  get_property(python GLOBAL PROPERTY _CXXMIRROR_PYTHON)
  set(recorder "${python}" -I -S "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/recorder.py")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/cxxmirror-consumer.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "// Compiled only so that cxxmirror sees the flags.\n")

  add_library(${consumer} MODULE EXCLUDE_FROM_ALL "${source}")
  set_target_properties(${consumer} PROPERTIES
    CXX_COMPILER_LAUNCHER "${recorder}"
    CXX_LINKER_LAUNCHER "${recorder}"
    LINKER_LANGUAGE CXX
    # A generator expression keeps CMake from adding a folder for the build type.
    LIBRARY_OUTPUT_DIRECTORY "$<1:${work}>"
    # The project's defaults for its own targets would come between the recorder and the compiler,
    RULE_LAUNCH_COMPILE "" RULE_LAUNCH_LINK ""
    CXX_CLANG_TIDY "" CXX_CPPCHECK "" CXX_CPPLINT "" CXX_INCLUDE_WHAT_YOU_USE "" LINK_WHAT_YOU_USE OFF
    # or add flags that suit no other source file,
    DEFINE_SYMBOL "" UNITY_BUILD OFF DISABLE_PRECOMPILE_HEADERS ON CXX_SCAN_FOR_MODULES OFF
    AUTOMOC OFF AUTOUIC OFF AUTORCC OFF EXPORT_COMPILE_COMMANDS OFF
    # or hide where the shared libraries are.
    SKIP_BUILD_RPATH OFF BUILD_WITH_INSTALL_RPATH OFF BUILD_RPATH_USE_ORIGIN OFF)
  set_property(TARGET ${consumer} PROPERTY CXX_VISIBILITY_PRESET)
  if(target STREQUAL "")
    return()
  endif()

  target_link_libraries(${consumer} PRIVATE ${target})
  # The headers are read with the library's standard, even if it keeps that private.
  target_compile_features(${consumer} PRIVATE "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_FEATURES>,INCLUDE,^cxx_>")
  # Now, while this folder's imported targets are in sight, and again when the project has said everything.
  _cxxmirror_follow(${consumer} ${target})
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY \"\${CMAKE_SOURCE_DIR}\" CALL _cxxmirror_follow ${consumer} ${target})")
endfunction()

function(_cxxmirror_follow consumer target)
  if(NOT TARGET ${target})
    return()
  endif()
  foreach(property CXX_STANDARD CXX_EXTENSIONS INTERPROCEDURAL_OPTIMIZATION)
    get_property(value TARGET ${target} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      set_property(TARGET ${consumer} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  _cxxmirror_make_position_independent(${target})
endfunction()

# Static and object libraries end up in the shim, which is a shared library.
function(_cxxmirror_make_position_independent target)
  set(pending ${target})
  set(seen "")
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending each)
    if(NOT TARGET "${each}" OR each IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${each})
    get_property(original TARGET ${each} PROPERTY ALIASED_TARGET)
    if(NOT "${original}" STREQUAL "")
      list(APPEND pending ${original})
      continue()
    endif()
    get_property(type TARGET ${each} PROPERTY TYPE)
    get_property(imported TARGET ${each} PROPERTY IMPORTED)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$" AND NOT imported)
      set_property(TARGET ${each} PROPERTY POSITION_INDEPENDENT_CODE ON)
    endif()
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES INTERFACE_LINK_LIBRARIES_DIRECT SOURCES INTERFACE_SOURCES)
      get_property(value TARGET ${each} PROPERTY ${property})
      if(property MATCHES "SOURCES$")
        string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" value "${value}")
      endif()
      # Generator expressions have no value yet, so every target that one names counts.
      string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${value}")
      list(APPEND pending ${names})
    endforeach()
  endwhile()
endfunction()
