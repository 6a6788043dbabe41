from obie.cli import main

main()
