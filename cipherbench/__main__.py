from cipherbench.cli.app import main

main()
