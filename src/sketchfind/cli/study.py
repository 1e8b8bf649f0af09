"""`sketchfind study`"""

import typer

app = typer.Typer(help="Run the papers' studies with your own pictures and people.", rich_markup_mode=None)
