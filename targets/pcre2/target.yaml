format: 1
packages:
  - name: pcre2
    version: "10.46"
    source:
      debian:
        path: pool/main/p/pcre2/pcre2_10.46.orig.tar.gz
        sha256: 8d28d7f2c3b970c3a4bf3776bcbb5adfc923183ce74bc8df1ebaad8c1985bd07
      upstream:
        path: https://github.com/PCRE2Project/pcre2/releases/download/pcre2-10.46/pcre2-10.46.tar.bz2
        sha256: 15fbc5aba6beee0b17aecb04602ae39432393aba1ebd8e39b7cabf7db883299f
    system: autotools
    make: [libpcre2-8.la]
    include: [src]
    libraries: [.libs/libpcre2-8.a]
harness: [harness.c]
