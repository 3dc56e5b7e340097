format: 1
packages:
  - name: freetype
    version: 2.13.3
    source:
      debian:
        path: pool/main/f/freetype/freetype_2.13.3+dfsg.orig.tar.xz
        sha256: 686ec73cbf6783b245dd068a09ce807b729ac0f8a46dd70f7867923c32fdf4de
      upstream:
        path: https://download.savannah.gnu.org/releases/freetype/freetype-2.13.3.tar.xz
        sha256: 0550350666d427c74daeb85d5ac7bb353acba5f76956395995311a9c6f063289
    system: cmake
    # Without the machine's zlib, FreeType compiles its own copy.
    configure:
      [-DFT_DISABLE_BROTLI=ON, -DFT_DISABLE_BZIP2=ON, -DFT_DISABLE_HARFBUZZ=ON, -DFT_DISABLE_PNG=ON,
       -DFT_DISABLE_ZLIB=ON]
    include: [_build/include, include]
    libraries: [_build/libfreetype.a]
harness: [harness.c]
