format: 1
packages:
  - name: libpng
    version: 1.6.48
    source:
      debian:
        path: pool/main/libp/libpng1.6/libpng1.6_1.6.48.orig.tar.gz
        sha256: b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0
      upstream:
        path: https://download.sourceforge.net/libpng/libpng-1.6.48.tar.xz
        sha256: 46fd06ff37db1db64c0dc288d78a3f5efd23ad9ac41561193f983e20937ece03
    system: autotools
    configure: [--disable-tests, --disable-tools, --disable-hardware-optimizations]
    # This only lets a program ask libpng to skip the check.
    flags: [-DPNG_DISABLE_ADLER32_CHECK_SUPPORTED=]
    include: [.]
    libraries: [.libs/libpng1?.a]
  - ../_shared/zlib.yaml
harness: [harness.c]
flags: [-lm]
options:
  harness:
    basic: {}
    enhanced: {flags: [-DENHANCED]}
  crc:
    checked: {}
    bypassed: {flags: [-DBYPASS_CRC, -DPNG_DISABLE_ADLER32_CHECK_SUPPORTED=]}
