"""`symfleet mutator`."""


def mutator() -> None:
    """Print the path of the library that lets `attach` deliver finds at once.

    \b
    AFL_CUSTOM_MUTATOR_LIBRARY=$(symfleet mutator) afl-fuzz -M fuzzer01 -i seeds -o out -- ./parser.afl @@
    """
    from symfleet.channel.libraries import library

    print(library("mutator"))
