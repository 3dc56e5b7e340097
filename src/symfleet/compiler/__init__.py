"""symfleet-cc and symfleet-c++: clang with the pass loaded and the runtime linked."""
