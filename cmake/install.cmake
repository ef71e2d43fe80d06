# cmake --install, find_package(gridwave), pkg-config, and CPack's .deb, tarball and zip.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# On Windows a static library serves only the compiler that made it, and the DLL serves any.
if(WIN32)
  list(REMOVE_ITEM GRIDWAVE_LIBRARIES gridwave)
endif()
install(TARGETS ${GRIDWAVE_LIBRARIES} EXPORT gridwave INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/include/gridwave TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/gridwave RENAME copyright)
foreach(program gridwave-cli gridwave-view gridwave-bench)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()
if(TARGET gridwave-view) # It embeds DejaVu Sans, whose licence must go with it.
  install(FILES /usr/share/doc/fonts-dejavu-core/copyright OPTIONAL
          DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/gridwave RENAME copyright-dejavu)
endif()

if(MINGW) # The notices of what is linked in.
  install(FILES /usr/share/doc/mingw-w64-common/copyright OPTIONAL
          DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/gridwave RENAME copyright-mingw-w64)
  foreach(prefix ${CMAKE_PREFIX_PATH})
    install(DIRECTORY ${prefix}/licences/ OPTIONAL
            DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/gridwave PATTERN copyright-check EXCLUDE)
  endforeach()
endif()

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gridwave)
install(EXPORT gridwave NAMESPACE gridwave:: FILE gridwave-targets.cmake
        DESTINATION ${config_folder})
write_basic_package_version_file(gridwave-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/gridwave-config.cmake ${PROJECT_BINARY_DIR}/gridwave-config-version.cmake
        DESTINATION ${config_folder})

# The paths are relative to the .pc file, so that a tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/gridwave.pc.in gridwave.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gridwave.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  else()
    set(CPACK_GENERATOR DEB TGZ)
  endif()
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  set(CPACK_PACKAGE_CONTACT "The Gridwave project")
  set(CPACK_PACKAGE_FILE_NAME gridwave-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DESCRIPTION
      "A C library and programs that find optimal paths, batches of paths and flow fields.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS gnuplot-nox)
  set(CPACK_GRIDWAVE_MISSING_ARCHITECTURES ${GRIDWAVE_MISSING_ARCHITECTURES})
  set(CPACK_GRIDWAVE_CUDA_VERSION ${GRIDWAVE_CUDA_VERSION})
  set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/check-package.cmake)
  include(CPack)
endif()
