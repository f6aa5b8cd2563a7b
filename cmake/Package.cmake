# The Debian package that `./run package` makes: the programs and their service.

# These name /usr/bin and /etc, so `cmake --install` leaves them out.
install(FILES deploy/systemd/whatsit.service DESTINATION lib/systemd/system
  COMPONENT service EXCLUDE_FROM_ALL)
install(FILES deploy/systemd/whatsit.default DESTINATION /etc/default RENAME whatsit
  COMPONENT service EXCLUDE_FROM_ALL)
# The font that is compiled into `whatsit` asks that its notice go with it.
install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION share/doc/whatsit
  RENAME DejaVu-copyright OPTIONAL COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_PACKAGE_CONTACT "The whatsit maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# Whatever the builder's umask is.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_COMPONENTS_ALL programs service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "whatsit-server learns objects from a few pictures, and tells robots over
gRPC what a picture shows. whatsit is its command line.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS adduser)
# libheif 1.16 and later decode a phone's photos in a plug-in.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libheif-plugin-libde265)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/deploy/debian/)

include(CPack)
