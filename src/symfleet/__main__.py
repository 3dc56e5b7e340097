from symfleet.cli import main

main()
