# spar.dll, which needs only Windows' own libraries, and the list of its exports.

# Every function that a public header declares.
file(GLOB headers CONFIGURE_DEPENDS core/include/spar/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports "LIBRARY spar.dll\nEXPORTS\n")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\n[a-z][a-z0-9_ *]*[ *]spar_[a-z0-9_]+\\(" declarations "${text}")
  list(FILTER declarations EXCLUDE REGEX "^\n(static|typedef) ")
  list(TRANSFORM declarations REPLACE ".*[ *](spar_[a-z0-9_]+)\\($" "\\1\n")
  string(APPEND exports ${declarations})
endforeach()
file(CONFIGURE OUTPUT spar.def CONTENT "${exports}")

target_sources(spar_shared PRIVATE ${PROJECT_BINARY_DIR}/spar.def)
target_link_options(spar_shared PRIVATE -static)
target_link_libraries(spar_shared PRIVATE pthread)
set_target_properties(spar_shared PROPERTIES PREFIX "")
install(TARGETS spar_shared)
install(FILES ${PROJECT_BINARY_DIR}/spar.def TYPE LIB)
