from cospex.cli import main

main(prog_name="cospex")
