# The toolchain for a user without root. docs/install.md has the commands.
name: symfleet
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - clang=19
  - clangxx=19
  - compiler-rt=19
  - llvmdev=19
  # Old enough that a C++ program which they build runs with the system's own libstdc++.
  - libgcc-devel_linux-64=11
  - libstdcxx-devel_linux-64=11
  - openmpi
  - zlib
  - autoconf
  - automake
  - binutils
  - bzip2
  - cmake
  - libtool
  - make
  - patch
  - tar
  - tk
  - unzip
  - xz
