format: 1
packages:
  - name: libarchive
    version: 3.7.4
    source:
      debian:
        path: pool/main/liba/libarchive/libarchive_3.7.4.orig.tar.xz
        sha256: f887755c434a736a609cbd28d87ddbfbe9d6a3bb5b703c22c02f6af80a802735
      upstream:
        path: https://github.com/libarchive/libarchive/releases/download/v3.7.4/libarchive-3.7.4.tar.xz
        sha256: f887755c434a736a609cbd28d87ddbfbe9d6a3bb5b703c22c02f6af80a802735
    system: autotools
    # Every optional library but zlib is off, so that the build does not depend on what the machine has.
    configure:
      [--disable-acl, --disable-xattr, --without-bz2lib, --without-expat, --without-iconv, --without-libb2,
       --without-lz4, --without-lzma, --without-lzo2, --without-mbedtls, --without-nettle, --without-openssl,
       --without-xml2, --without-zstd]
    make: [libarchive.la]
    include: [libarchive]
    libraries: [.libs/libarchive.a]
  - ../_shared/zlib.yaml
harness: [harness.c]
