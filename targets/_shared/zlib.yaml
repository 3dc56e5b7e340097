name: zlib
version: 1.3.1
source:
  debian:
    path: pool/main/z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz
    sha256: 60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb
  upstream:
    path: https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
    sha256: 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
system: make
# OBJG holds the gz* file functions, the only part that needs configuring.
make: [--file=Makefile.in, libz.a, OBJG=]
include: [.]
libraries: [libz.a]
