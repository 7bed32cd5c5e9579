from synaptome.cli import main

main()
