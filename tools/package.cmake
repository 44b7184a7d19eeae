# The Debian package, which "make package" builds.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ds project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "make scattered content searchable, with filters")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "ds indexes web sites, file trees, mail, SQL tables, program output, change
feeds, FTP archives and news, and keeps the index true every night.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded when they are first called, so no scan of the programs finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13, libbrotli1, libcurl4, libgmime-3.0-0, libmd4c0, libsmbclient, libssl3, zlib1g")
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", catdoc, unrtf")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, jq, make, poppler-utils, tesseract-ocr")
set(CPACK_STRIP_FILES ON)
include(CPack)
