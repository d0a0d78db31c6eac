# The Python package's extension. pip needs it. Any other build makes it if Python's headers are
# there, and otherwise goes without.
include(CheckIncludeFile)
set(stable_abi Py_LIMITED_API=0x030A0000)

find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
# Installing or removing the headers makes the next build look again.
file(GLOB watched CONFIGURE_DEPENDS /usr/include/python3*/Python.h ${Python_INCLUDE_DIRS}/Python.h)

# The headers of a free-threaded Python, or of another machine's, are found but do not compile.
unset(has_stable_abi CACHE)
if(Python_FOUND)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_INCLUDES ${Python_INCLUDE_DIRS})
  set(CMAKE_REQUIRED_DEFINITIONS -D${stable_abi})
  check_include_file(Python.h has_stable_abi)
endif()
if(NOT has_stable_abi)
  if(SKBUILD)
    message(FATAL_ERROR "spar needs the headers of CPython 3.10 or later, not free-threaded:\n"
                        "  Debian, Ubuntu: sudo apt-get install python3-dev\n"
                        "  Fedora:         sudo dnf install python3-devel\n")
  endif()
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(spar_python MODULE ${sources})
target_link_libraries(spar_python PRIVATE spar_flags spar_shared Python::Module ${CMAKE_DL_LIBS})
target_compile_definitions(spar_python PRIVATE ${stable_abi})
# Python's tables hold functions as `void *`, which POSIX allows and ISO C does not.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -Wno-pedantic)

# It lies beside libspar. An RPATH, unlike a RUNPATH, wins over another one in LD_LIBRARY_PATH.
set_target_properties(spar_python PROPERTIES
  PREFIX "" OUTPUT_NAME _libspar SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
target_link_options(spar_python PRIVATE LINKER:--disable-new-dtags)

# By this the package knows a build that was made for another version of it.
set(stub ${PROJECT_SOURCE_DIR}/notebooks/spar/_libspar.pyi)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stub})
file(SHA256 ${stub} stub_hash)
target_compile_definitions(spar_python PRIVATE SPAR_STUB_SHA256="${stub_hash}")

if(SKBUILD)
  install(TARGETS spar_python LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
