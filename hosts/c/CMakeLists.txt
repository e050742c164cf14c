# Builds both libraries with cargo, and installs them with the header and the files for CMake and pkg-config.
cmake_minimum_required(VERSION 3.21)

file(STRINGS ../Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(clearway VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(CLEARWAY_GPU "Include the compute shaders" ON)
set(CLEARWAY_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(CLEARWAY_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(CARGO cargo REQUIRED)

string(REGEX REPLACE "^dev$" debug folder "${CLEARWAY_PROFILE}")
set(built "${CLEARWAY_TARGET_DIR}/${folder}")
if(NOT CLEARWAY_GPU)
  set(features --no-default-features)
endif()

add_custom_target(clearway ALL
  COMMAND "${CARGO}" rustc --locked --lib --profile ${CLEARWAY_PROFILE} --target-dir "${CLEARWAY_TARGET_DIR}" ${features}
          -- "--print=native-static-libs=${built}/clearway-needs.txt"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

set(static "${CMAKE_STATIC_LIBRARY_PREFIX}clearway${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared "${CMAKE_SHARED_LIBRARY_PREFIX}clearway${CMAKE_SHARED_LIBRARY_SUFFIX}")
install(FILES include/clearway.h TYPE INCLUDE)
install(FILES "${built}/${static}" TYPE LIB)
if(WIN32)
  set(shared_path "${CMAKE_INSTALL_BINDIR}/clearway.dll")
  set(import "${CMAKE_IMPORT_LIBRARY_PREFIX}clearway.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  install(PROGRAMS "${built}/clearway.dll" TYPE BIN)
  install(FILES "${built}/${import}" TYPE LIB)
else()
  # build.rs writes the same name into the library.
  if(APPLE)
    set(soname libclearway.0.dylib)
  else()
    set(soname libclearway.so.0)
  endif()
  set(shared_path "${CMAKE_INSTALL_LIBDIR}/${soname}")
  file(CREATE_LINK ${soname} "${PROJECT_BINARY_DIR}/${shared}" SYMBOLIC)
  install(PROGRAMS "${built}/${shared}" TYPE LIB RENAME ${soname})
  install(FILES "${PROJECT_BINARY_DIR}/${shared}" TYPE LIB)
endif()

# What the static library needs is known only after the build, so the templates are filled twice.
set(needs "@needs@")
file(RELATIVE_PATH up_from_pkgconfig "/prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig" /prefix)
configure_file(cmake/clearway.pc.in clearway.pc.in @ONLY)
configure_package_config_file(cmake/clearway-config.cmake.in clearway-config.cmake.in
  INSTALL_DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/clearway" NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(clearway-config-version.cmake COMPATIBILITY SameMajorVersion)
install(CODE "
  file(STRINGS [[${built}/clearway-needs.txt]] needs)
  foreach(name clearway.pc clearway-config.cmake)
    configure_file(\"${PROJECT_BINARY_DIR}/\${name}.in\" \"${PROJECT_BINARY_DIR}/\${name}\" @ONLY)
  endforeach()")
install(FILES "${PROJECT_BINARY_DIR}/clearway.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/clearway-config.cmake" "${PROJECT_BINARY_DIR}/clearway-config-version.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/clearway")
