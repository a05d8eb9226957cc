# Installs all that `cmake --install` does, and the Python package over the same library.
set -eu
mkdir three notices
bsdtar -xOf three.deb 'data.tar.*' | bsdtar -xf - -C three

cmake -S voidscope -B build $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON -DKISSFFT_INCLUDE="$PWD/headers" \
    -DVOIDSCOPE_THREE="$PWD/three/usr/share/javascript/three"
cmake --build build -j "$CPU_COUNT"
cmake --install build --strip

"$PYTHON" -m pip install ./voidscope --no-deps --no-build-isolation -Cwheel.cmake=false
ln -sr "$PREFIX/lib/libvoidscope.so" "$SP_DIR/voidscope/"

# What is compiled in brings no package of its own to carry its notice.
cat headers/kissfft/COPYING headers/kissfft/LICENSES/BSD-3-Clause >notices/kissfft.txt
cp three/usr/share/doc/libjs-three/copyright notices/three.js.txt
sed '/\*\//q' "$PREFIX/include/xxhash.h" >notices/xxhash.txt
