# Finds the system's libraries, and names all that are missing at once, by their packages.
set(missing_debian "")
set(missing_fedora "")

macro(spar_need debian fedora)
  if(NOT (${ARGN}))
    string(APPEND missing_debian " ${debian}")
    string(APPEND missing_fedora " ${fedora}")
  endif()
endmacro()

find_path(JANSSON_INCLUDE jansson.h)
find_library(JANSSON_LIBRARY jansson)
spar_need(libjansson-dev jansson-devel JANSSON_INCLUDE AND JANSSON_LIBRARY)
find_path(XXHASH_INCLUDE xxhash.h)
spar_need(libxxhash-dev xxhash-devel XXHASH_INCLUDE)

# Each has a header and a library of its own name.
set(sheet_names "")
set(sheet_includes "")
set(sheet_libraries "")
macro(spar_need_for_sheets name debian fedora)
  find_path(${name}_INCLUDE ${name}.h)
  find_library(${name}_LIBRARY ${name})
  spar_need(${debian} ${fedora} ${name}_INCLUDE AND ${name}_LIBRARY)
  list(APPEND sheet_names ${name})
  list(APPEND sheet_includes ${${name}_INCLUDE})
  list(APPEND sheet_libraries ${${name}_LIBRARY})
endmacro()

if(SPAR_LUA OR SPAR_PROGRAM)
  spar_need_for_sheets(csv libcsv-dev libcsv-devel)
  spar_need_for_sheets(zip libzip-dev libzip-devel)
  spar_need_for_sheets(expat libexpat1-dev expat-devel)
  spar_need_for_sheets(utf8proc libutf8proc-dev utf8proc-devel)
endif()

if(SPAR_LUA)
  find_path(LUAJIT_INCLUDE luajit.h PATH_SUFFIXES luajit-2.1)
  find_library(LUAJIT_LIBRARY luajit-5.1)
  spar_need(libluajit-5.1-dev luajit-devel LUAJIT_INCLUDE AND LUAJIT_LIBRARY)
endif()

if(SPAR_PROGRAM)
  find_path(STB_INCLUDE stb/stb_ds.h)
  spar_need(libstb-dev stb_ds-devel STB_INCLUDE)
  find_package(ZLIB QUIET)
  spar_need(zlib1g-dev zlib-devel ZLIB_FOUND)
  find_path(XLSXWRITER_INCLUDE xlsxwriter.h)
  find_library(XLSXWRITER_LIBRARY xlsxwriter)
  spar_need(libxlsxwriter-dev libxlsxwriter-devel XLSXWRITER_INCLUDE AND XLSXWRITER_LIBRARY)
  find_path(YAJL_INCLUDE yajl/yajl_parse.h)
  find_library(YAJL_LIBRARY yajl)
  spar_need(libyajl-dev yajl-devel YAJL_INCLUDE AND YAJL_LIBRARY)
  # gcc brings its own.
  find_package(OpenMP QUIET COMPONENTS C)
  spar_need(libomp-dev libomp-devel OpenMP_C_FOUND)
endif()

if(missing_debian)
  message(FATAL_ERROR "spar needs libraries that are not installed. Install them, and try again:\n"
                      "  Debian, Ubuntu: sudo apt-get install${missing_debian}\n"
                      "  Fedora:         sudo dnf install${missing_fedora}\n")
endif()
