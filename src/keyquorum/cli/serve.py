"""`keyquorum serve`."""

import os
from typing import Annotated

import typer

from keyquorum.api.extraction import Extractor
from keyquorum.cli.options import BackgroundFile, ModelFile, VocabularyFile, VocabularyMode
from keyquorum.cli.terminal import say
from keyquorum.extras import require


def command(
    model: ModelFile = None,
    background: BackgroundFile = None,
    vocabulary: VocabularyFile = None,
    vocabulary_mode: VocabularyMode = "restrict",
    port: Annotated[int, typer.Option(metavar="P", min=0, max=65535, help="0 picks a free port.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    api_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="Require this key. KEYQUORUM_API_KEY keeps it out of the process list."),
    ] = None,
) -> None:
    """Serve extraction over REST, with a page on which to try it."""
    require("web", "django", "ninja", "waitress")
    from keyquorum.web.rest.serving import serve

    serve(
        Extractor(model=model, background=background, vocabulary=vocabulary, vocabulary_mode=vocabulary_mode),
        host=host,
        port=port,
        # Typer would read an empty variable as no key, and a slip in a deployment would leave the server open.
        api_key=os.environ.get("KEYQUORUM_API_KEY") if api_key is None else api_key,
        on_ready=lambda url: say(f"Serving on {url} (Ctrl-C stops it)"),
    )
