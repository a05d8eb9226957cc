# What pip installs beside the Python package. A wheel can hold no links, so no version is added.
set_property(TARGET voidscope_shared PROPERTY VERSION)
set_property(TARGET voidscope_shared PROPERTY SOVERSION)
install(TARGETS voidscope_shared LIBRARY DESTINATION voidscope)
install(TARGETS voidscope RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
