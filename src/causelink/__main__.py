from causelink.cli import main

main()
