# libspar, its headers, the shipped configurations, and the files by which pkg-config and CMake find them.
include(CMakePackageConfigHelpers)

add_library(spar_plugin INTERFACE)
target_include_directories(spar_plugin INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
                                                 $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)
target_compile_options(spar_plugin INTERFACE -ffp-contract=off)

add_library(spar_shared SHARED ${library_objects})
target_link_libraries(spar_shared PUBLIC spar_plugin PRIVATE ${library_needs})
set_target_properties(spar_shared PROPERTIES EXPORT_NAME spar OUTPUT_NAME spar)
install(DIRECTORY core/include/spar TYPE INCLUDE)
if(WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/dll.cmake)
  return()
endif()
target_link_options(spar_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
install(FILES core/lua/spar.d.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/spar)
install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/spar)

# A wheel holds no symbolic links, and Python needs the shared library alone.
if(SKBUILD)
  install(TARGETS spar_shared)
  return()
endif()

# One object in which only the public names are global, so that no name inside a bundled game, now
# or in a later release, can clash with a host's own.
set(join ${CMAKE_LINKER} -r)
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION OR CMAKE_C_FLAGS MATCHES "-flto")
  # Such objects hold no machine code yet, and only the compiler can finish them.
  set(join ${CMAKE_C_COMPILER} -r -nostdlib -flto)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND join -flinker-output=nolto-rel)
  endif()
endif()
add_custom_command(
  OUTPUT libspar.o
  COMMAND ${join} -o libspar.o ${library_objects}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --localize-symbol=spar_bundled_* libspar.o
  DEPENDS ${library_objects} spar_shared
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(spar_static STATIC ${PROJECT_BINARY_DIR}/libspar.o)
set_target_properties(spar_static PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(spar_static PUBLIC spar_plugin ${static_needs} ${CMAKE_DL_LIBS} m)

set_target_properties(spar_plugin PROPERTIES EXPORT_NAME plugin)
set_target_properties(spar_shared PROPERTIES SOVERSION 1)
set_target_properties(spar_static PROPERTIES EXPORT_NAME static OUTPUT_NAME spar)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spar)
install(TARGETS spar_plugin spar_shared spar_static EXPORT spar)
install(EXPORT spar NAMESPACE spar:: FILE sparConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(sparConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/sparConfigVersion.cmake DESTINATION ${package_folder})

# Paths are relative to the file itself, so that `cmake --install --prefix` can put it anywhere.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN static_needs " -l" private_libraries)
configure_file(core/cmake/spar.pc.in spar.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spar.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
