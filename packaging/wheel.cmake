# What pip installs beside the Python package. A wheel can hold no links, so no version is added.
set_property(TARGET voidscope_shared PROPERTY VERSION)
set_property(TARGET voidscope_shared PROPERTY SOVERSION)
install(TARGETS voidscope_shared LIBRARY DESTINATION voidscope)
install(TARGETS voidscope RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})

# The notices of all that the binaries carry, from the Debian packages that they are built from.
if(VOIDSCOPE_SELF_CONTAINED)
    set(notices ${SKBUILD_METADATA_DIR}/licenses)
    foreach(package gemmi-dev libjansson-dev libjs-three libkissfft-dev libstdc++6 libxxhash-dev
            zlib1g-dev)
        install(FILES /usr/share/doc/${package}/copyright DESTINATION ${notices} RENAME ${package}.txt)
    endforeach()
    # Those of gemmi and the C++ runtime refer to these.
    install(FILES /usr/share/common-licenses/MPL-2.0 /usr/share/common-licenses/GPL-3
        DESTINATION ${notices})
endif()
