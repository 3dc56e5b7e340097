format: 1
packages:
  - name: sqlite
    version: 3.46.1
    source:
      debian:
        path: pool/main/s/sqlite3/sqlite3_3.46.1.orig.tar.xz
        sha256: d0cdd2ece271b29e7ce18095745d892517ee26d0f270065b3a25c2e9eb11639c
      upstream:
        path: https://www.sqlite.org/2024/sqlite-src-3460100.zip
        sha256: def3fc292eb9ecc444f6c1950e5c79d8462ed5e7b3d605fd6152d145e1d5abb4
    system: autotools
    configure:
      [--disable-load-extension, --disable-readline, --disable-tcl, --disable-threadsafe,
       --enable-tempstore=always]
    generate: [sqlite3.c]
    make: [sqlite3.lo]
    jobs: 1
    # Otherwise one call of printf() can fill a gigabyte.
    flags: [-DSQLITE_PRINTF_PRECISION_LIMIT=1000]
    include: [.]
    libraries: [sqlite3.o]
harness: [harness.c]
flags: [-lm]
environment: {TZ: UTC0}
