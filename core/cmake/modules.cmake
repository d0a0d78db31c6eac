# Finds the bundled games and agents, so that adding one needs no edit to any list.

# Sets `names` in the caller, and <kind>_<name>_files for each module: a C file, or a folder of them.
function(spar_find_modules kind folder names)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
       "${folder}/*.c" "${folder}/*.h")
  list(FILTER files EXCLUDE REGEX "/\\.")
  set(found "")
  set(shared "")
  foreach(file IN LISTS files)
    if(file MATCHES "^${folder}/[^/]+\\.h$")
      list(APPEND shared "${file}")
    elseif(file MATCHES "^${folder}/([A-Za-z0-9_]+)(/|\\.c$)")
      list(APPEND found "${CMAKE_MATCH_1}")
      list(APPEND own_${CMAKE_MATCH_1} "${file}")
    else()
      message(FATAL_ERROR "${file}: name it with letters, digits and underscores only")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES found)
  foreach(name IN LISTS found)
    # A header directly in the folder may serve any module, so it counts in every fingerprint.
    set(${kind}_${name}_files ${own_${name}} ${shared} PARENT_SCOPE)
  endforeach()
  set(${names} ${found} PARENT_SCOPE)
endfunction()

# Compiles one module against the public headers alone, exactly as a plug-in is.
function(spar_add_module kind name)
  set(target spar_${kind}_${name})
  add_library(${target} OBJECT ${${kind}_${name}_files})
  target_compile_definitions(${target} PRIVATE SPAR_BUNDLED=spar_bundled_${kind}_${name})
  target_link_libraries(${target} PRIVATE spar_flags)
  # So that gdb names the line on which a user's agent crashed.
  if(kind STREQUAL "agent")
    target_compile_options(${target} PRIVATE -g)
  endif()
endfunction()
