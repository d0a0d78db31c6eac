option(SPAR_FUZZ "Build the fuzz targets too" OFF)
if(SPAR_PROGRAM)
  add_subdirectory(fuzz)
endif()

find_path(CUNIT_INCLUDE CUnit/CUnit.h REQUIRED)
find_library(CUNIT_LIBRARY cunit REQUIRED)

file(GLOB_RECURSE suite_files CONFIGURE_DEPENDS support/*.c core/*.c agents/*.c)
spar_add_program(spar_tests ${suite_files})
target_include_directories(spar_tests SYSTEM PRIVATE ${CUNIT_INCLUDE})
target_link_libraries(spar_tests PRIVATE ${CUNIT_LIBRARY})
if(SPAR_PROGRAM)
  file(GLOB_RECURSE suite_files CONFIGURE_DEPENDS tournaments/*.c)
  target_sources(spar_tests PRIVATE ${suite_files})
  target_link_libraries(spar_tests PRIVATE spar_tournaments)
endif()

# .ci/ports compares what this prints with other systems.
add_executable(ports_host ports/host.c)
target_link_libraries(ports_host PRIVATE spar_flags spar_shared)

# Games and agents that exist to be tested, built as a user's plug-ins are.
add_custom_target(spar_test_plugins)
add_dependencies(spar_tests spar_test_plugins)
file(GLOB plugin_files CONFIGURE_DEPENDS plugins/*.c)
foreach(file IN LISTS plugin_files)
  get_filename_component(name "${file}" NAME_WE)
  add_library(test_plugin_${name} MODULE "${file}")
  set_target_properties(test_plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  target_link_libraries(test_plugin_${name} PRIVATE spar_flags)
  add_dependencies(spar_test_plugins test_plugin_${name})
endforeach()
target_compile_definitions(spar_tests PRIVATE PLUGIN_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# For core/memory_test.c, which makes allocations fail.
target_link_options(spar_tests PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# The suites' own code is not where the time goes, and this compiles it twice as fast.
target_compile_options(spar_tests PRIVATE $<$<CONFIG:Release>:-O1>)
