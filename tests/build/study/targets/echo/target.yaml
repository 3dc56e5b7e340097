format: 1
harness: [echo.cc]
