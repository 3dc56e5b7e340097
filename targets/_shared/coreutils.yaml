name: coreutils
version: "9.7"
source:
  debian:
    path: pool/main/c/coreutils/coreutils_9.7.orig.tar.xz
    sha256: e8bb26ad0293f9b5a1fc43fb42ba970e312c66ce92c1b0b16713d7500db251bf
  upstream:
    path: https://ftp.gnu.org/gnu/coreutils/coreutils-9.7.tar.xz
    sha256: e8bb26ad0293f9b5a1fc43fb42ba970e312c66ce92c1b0b16713d7500db251bf
system: autotools
# Every optional library is off, so that the build does not depend on what the machine has.
configure:
  [--disable-acl, --disable-libcap, --disable-libsmack, --disable-nls, --disable-xattr, --without-libgmp,
   --without-openssl, --without-selinux]
# Without this, configure refuses to run as root.
environment: {FORCE_UNSAFE_CONFIGURE: "1"}
# `all` writes the generated headers and then calls $(MAKE) for everything else.
generate: [all, MAKE=true]
make: [src/base64, src/md5sum, src/uniq, src/who]
include: [lib]
libraries: [lib/libcoreutils.a]
