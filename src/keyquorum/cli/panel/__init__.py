"""`keyquorum panel`. Modules that use the database are imported once a panel is open."""

import typer

from keyquorum.cli.panel import copying, importing, people, running

command = typer.Typer(help="Run a site where readers mark keyphrases and experts judge them.", no_args_is_help=True)

command.command()(importing.create)
command.command()(importing.add)
command.command()(people.invite)
command.command()(running.serve)
command.command()(copying.export)
command.command()(copying.backup)
command.command()(copying.restore)
command.command()(people.reset)
command.command()(people.revoke)
command.command("people")(people.list_people)
command.command()(running.settings)
