# Writes the C file that core/engine/bundle.h declares. Run by the build as
#   cmake -DROOT=<source tree> -DLIST=<file that sets the lists> -DOUTPUT=<file> -P bundle.cmake
include("${LIST}")
include("${CMAKE_CURRENT_LIST_DIR}/assets.cmake")

function(fingerprint result)
  set(hashes "")
  foreach(file IN LISTS ARGN)
    file(SHA256 "${ROOT}/${file}" hash)
    string(APPEND hashes "${hash}")
  endforeach()
  string(SHA256 hash "${hashes}")
  string(SUBSTRING "${hash}" 0 16 hash)
  set(${result} "h${hash}" PARENT_SCOPE)
endfunction()

fingerprint(hash ${core_files})
set(code "#include \"core/engine/bundle.h\"\n\nconst char spar_core_fingerprint[] = \"${hash}\";\n")

set(rows "")
foreach(name IN LISTS games)
  fingerprint(hash ${game_${name}_files})
  string(APPEND code "extern const spar_game *const spar_bundled_game_${name}[];\n")
  string(APPEND rows "    {spar_bundled_game_${name}, \"${hash}\"},\n")
endforeach()
string(APPEND code "const spar_bundled_games spar_bundle_games[] = {\n${rows}    {0}};\n")

set(rows "")
foreach(name IN LISTS agents)
  fingerprint(hash ${agent_${name}_files})
  string(APPEND code "extern const spar_agent_type *const spar_bundled_agent_${name}[];\n")
  string(APPEND rows "    {spar_bundled_agent_${name}, \"${hash}\", \"${name}\"},\n")
endforeach()
string(APPEND code "const spar_bundled_agents spar_bundle_agents[] = {\n${rows}    {0}};\n")

spar_list_assets(listed spar_bundle_assets ${assets})
file(WRITE "${OUTPUT}" "${code}${listed}")
