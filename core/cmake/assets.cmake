# Turns files into a C list of spar_asset. Run by the build as
#   cmake -DROOT=<folder> -DFILES=<paths in it> -DNAME=<symbol> -DOUTPUT=<file> -P assets.cmake
# or included for the function alone.
function(spar_list_assets result name)
  set(code "")
  set(rows "")
  set(index 0)
  foreach(asset IN LISTS ARGN)
    file(READ "${ROOT}/${asset}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(REGEX REPLACE "([\"\\\\])" "\\\\\\1" path "${asset}")
    string(APPEND code "static const unsigned char asset${index}[] = {${bytes}0};\n")
    string(APPEND rows
           "    {\"${path}\", (const char *)asset${index}, sizeof asset${index} - 1},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(${result} "${code}const spar_asset ${name}[] = {\n${rows}    {0}};\n" PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  spar_list_assets(code ${NAME} ${FILES})
  file(WRITE "${OUTPUT}" "#include \"core/engine/bundle.h\"\n\n${code}")
endif()
