# Build with: rattler-build build -r packaging/conda -c conda-forge --output-dir build-conda
context:
  version: "2.0.0" # the tests below hold it against the program's

package:
  name: voidscope
  version: ${{ version }}

source:
  - path: ../..
    target_directory: voidscope
  # One header of it is compiled in.
  - url: https://deb.debian.org/debian/pool/main/k/kissfft/kissfft_131.1.0.orig.tar.gz
    sha256: 76c1aac87ddb7258f34b08a13f0eebf9e53afa299857568346aa5c82bcafaf1a
    target_directory: headers/kissfft
  # A report's 3-D view needs three.js r111, in the layout of this package.
  - url: https://deb.debian.org/debian/pool/main/t/three.js/libjs-three_111+dfsg1-3_all.deb
    sha256: 1d04680b4ed560b851c63e7691ffe3a37307ad0858ea4e50e92b6147e575df84
    file_name: three.deb

build:
  number: 0
  skip: not linux
  script: build.sh

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - make
    - libarchive
  host:
    - gemmi >=0.7
    - jansson
    - opencl-headers
    - pip
    - python
    - scikit-build-core >=0.10
    - xxhash
    - zlib
  run:
    # Its library changes its interface from release to release.
    - ${{ pin_compatible('gemmi', upper_bound='x.x.x') }}
    - numpy >=1.21
    - python
  ignore_run_exports:
    from_package:
      - xxhash # compiled in from its header

tests:
  - script:
      - voidscope --version | grep -F ${{ version }}
      - voidscope devices | grep host
      - voidscope analyze "$PREFIX/share/voidscope/structures/LTA.cif" --device host | grep -F 3.814
      - test -f "$PREFIX/include/voidscope.h"
      - python analyze_lta.py "$PREFIX/share/voidscope/structures/LTA.cif"
    files:
      recipe:
        - analyze_lta.py

about:
  summary: Pores, adsorption isotherms and diffusion in porous crystals
  license: MIT AND BSD-2-Clause AND BSD-3-Clause AND MPL-2.0
  license_file:
    - voidscope/LICENSE
    - notices/
