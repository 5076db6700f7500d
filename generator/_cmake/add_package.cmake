# cxxmirror_add_package(<name> [TARGET <library>] [HEADERS <header>...] [PRESET <file>]
#                       [NAMESPACES <namespace>...] [STYLE <style>] [USE <conversions>...] [DEPENDS <file or target>...]
#                       [DESTINATION <folder>] [COMPONENT <component>] [NO_INSTALL] [EXCLUDE_FROM_ALL])

function(cxxmirror_add_package name)
  set(switches NO_INSTALL EXCLUDE_FROM_ALL)
  set(values TARGET PRESET STYLE DESTINATION COMPONENT)
  set(lists HEADERS NAMESPACES USE DEPENDS)
  cmake_parse_arguments(PARSE_ARGV 1 arg "${switches}" "${values}" "${lists}")
  _cxxmirror_misuse(problem)
  if(NOT problem STREQUAL "")
    message(FATAL_ERROR "cxxmirror_add_package(${name}): ${problem}")
  endif()

  set(work "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.cxxmirror")
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${name}_python")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    string(APPEND work "/$<CONFIG>")
    string(APPEND out "/$<CONFIG>")
  endif()
  _cxxmirror_add_consumer(${name}_consumer "${arg_TARGET}" "${work}")

  # CMake passes no -std when the compiler's default will do.
  set(dialect gnu)
  if(DEFINED CMAKE_CXX_EXTENSIONS_DEFAULT AND NOT CMAKE_CXX_EXTENSIONS_DEFAULT)
    set(dialect c)
  endif()
  # In a wheel, a folder is a Python package.
  set(parent "")
  if(SKBUILD AND arg_DESTINATION MATCHES "^[A-Za-z_][A-Za-z0-9_/]*$")
    string(REGEX MATCHALL "[^/]+" parent "${arg_DESTINATION}")
    list(JOIN parent "." parent)
  endif()
  set(launcher "${CMAKE_CXX_COMPILER_LAUNCHER}")
  if(DEFINED arg_TARGET AND launcher STREQUAL "")
    get_property(launcher TARGET ${arg_TARGET} PROPERTY CXX_COMPILER_LAUNCHER)
  endif()
  # A header that a custom command writes has to be made first.
  foreach(header IN LISTS arg_HEADERS)
    if(NOT header MATCHES "[$<>]")
      cmake_path(ABSOLUTE_PATH header BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
      get_source_file_property(is_generated "${header}" GENERATED)
      if(is_generated)
        list(APPEND arg_DEPENDS "${header}")
      endif()
    endif()
  endforeach()

  get_property(python GLOBAL PROPERTY _CXXMIRROR_PYTHON)
  add_custom_command(
    OUTPUT "${work}/stamp" "${out}/${name}/__init__.py"
    COMMAND "${python}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/__main__.py"
      "--name=${name}" "--preset=${arg_PRESET}" "--headers=${arg_HEADERS}" "--namespaces=${arg_NAMESPACES}"
      "--style=${arg_STYLE}" "--use=${arg_USE}" "--parent=${parent}" "--launcher=${launcher}"
      "--default-standard=${dialect}++${CMAKE_CXX_STANDARD_DEFAULT}" "--consumer=$<TARGET_FILE:${name}_consumer>"
      "--source-folder=${CMAKE_CURRENT_SOURCE_DIR}" "--binary-folder=${CMAKE_CURRENT_BINARY_DIR}"
      "--build-tree=${CMAKE_BINARY_DIR}" "--work=${work}" "--out=${out}"
    DEPENDS ${name}_consumer ${arg_DEPENDS}
    DEPFILE "${work}/stamp.d"
    COMMENT "Building the Python package ${name}"
    USES_TERMINAL VERBATIM)

  set(all ALL)
  set(install_options "")
  if(arg_EXCLUDE_FROM_ALL)
    set(all "")
    set(install_options OPTIONAL)
  endif()
  add_custom_target(${name}_package ${all} DEPENDS "${work}/stamp" "${out}/${name}/__init__.py")
  set_target_properties(${name}_package PROPERTIES CXXMIRROR_PYTHONPATH "${out}")

  if(NOT DEFINED arg_DESTINATION)
    set(arg_DESTINATION .)
  endif()
  if(DEFINED arg_COMPONENT)
    list(APPEND install_options COMPONENT "${arg_COMPONENT}")
  endif()
  if(NOT arg_NO_INSTALL)
    install(DIRECTORY "${out}/" DESTINATION "${arg_DESTINATION}" ${install_options} PATTERN __pycache__ EXCLUDE)
  endif()
endfunction()

# Says what is wrong with the caller's arguments, if anything is.
function(_cxxmirror_misuse result)
  set(keywords ${values} ${lists} ${switches})
  list(JOIN keywords ", " known)
  # A list would take a misspelt keyword for one more item.
  set(items ${arg_HEADERS} ${arg_USE})
  list(FILTER items INCLUDE REGEX "^[A-Z_]+$")
  list(APPEND arg_UNPARSED_ARGUMENTS ${items})
  set(type INTERFACE_LIBRARY)
  if(TARGET "${arg_TARGET}")
    get_property(type TARGET ${arg_TARGET} PROPERTY TYPE)
  endif()

  set(problem "")
  if(name IN_LIST keywords)
    set(problem "the first argument must be the package's name.")
  elseif(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    set(problem "the package's name must be a Python identifier, in ASCII.")
  elseif(NOT "${arg_UNPARSED_ARGUMENTS}" STREQUAL "")
    list(GET arg_UNPARSED_ARGUMENTS 0 first)
    set(problem "unknown argument ${first}. The keywords are ${known}.")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    list(GET arg_KEYWORDS_MISSING_VALUES 0 first)
    set(problem "${first} needs a value.")
  elseif(NOT DEFINED arg_HEADERS AND NOT DEFINED arg_PRESET)
    set(problem "say what to bind, with HEADERS or a PRESET.")
  elseif(DEFINED arg_TARGET AND NOT TARGET "${arg_TARGET}")
    set(problem "there is no target ${arg_TARGET}. Add it or find it before this call.")
  elseif(NOT type MATCHES "^(STATIC|SHARED|OBJECT|INTERFACE|UNKNOWN)_LIBRARY$")
    set(problem "TARGET must be a library that others can link, but ${arg_TARGET} has the type ${type}.")
  elseif(DEFINED arg_STYLE AND NOT arg_STYLE MATCHES "^(plain|python|javacpp)$")
    set(problem "STYLE must be plain, python or javacpp, not ${arg_STYLE}.")
  elseif(arg_NO_INSTALL AND (DEFINED arg_DESTINATION OR DEFINED arg_COMPONENT))
    set(problem "NO_INSTALL cannot go with DESTINATION or COMPONENT.")
  elseif(TARGET ${name}_package OR TARGET ${name}_consumer)
    set(problem "a target named ${name}_package or ${name}_consumer exists already. Choose another name.")
  elseif(NOT CMAKE_CXX_COMPILER_LOADED)
    set(problem "the bindings are C++, even for a C library. Add CXX to the languages of project().")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    set(problem "the generator ${CMAKE_GENERATOR} is not supported. Use Ninja or Unix Makefiles.")
  endif()
  set(${result} "${problem}" PARENT_SCOPE)
endfunction()
