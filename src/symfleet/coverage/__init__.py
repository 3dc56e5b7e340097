"""Run inputs on an AFL++ binary, and tell which of them cover something new."""
