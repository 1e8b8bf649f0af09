from sketchfind.cli import main

main()
