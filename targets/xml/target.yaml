format: 1
packages:
  - name: libxml2
    version: 2.9.14
    source:
      debian:
        path: pool/main/libx/libxml2/libxml2_2.12.7+dfsg+really2.9.14.orig.tar.xz
        sha256: 4fe913dec8b1ab89d13b489b419a8203176ea39e931eaa0d25b17eafb9c279e9
      upstream:
        path: https://download.gnome.org/sources/libxml2/2.9/libxml2-2.9.14.tar.xz
        sha256: 60d74a257d1ccec0475e749cba2f21559e48139efba6ff28224357c7c798dfee
    system: autotools
    configure:
      # Whatever would reach outside the process, or depend on what the machine has installed.
      [--without-catalog, --without-ftp, --without-http, --without-iconv, --without-icu, --without-lzma,
       --without-modules, --without-python, --without-threads, --without-zlib,
       # What neither harness calls.
       --without-c14n, --without-debug, --without-docbook, --without-html, --without-legacy,
       --without-schemas, --without-schematron, --without-writer]
    make: [libxml2.la]
    include: [include]
    libraries: [.libs/libxml2.a]
harness: [harness.c]
flags: [-lm]
options:
  harness:
    basic: {}
    enhanced: {flags: [-DENHANCED]}
