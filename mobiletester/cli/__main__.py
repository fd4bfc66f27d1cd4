from mobiletester.cli import main

main()
