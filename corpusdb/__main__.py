from corpusdb.cli import main

main()
