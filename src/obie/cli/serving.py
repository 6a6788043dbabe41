"""The arguments of `obie serve`."""

from typing import Annotated

from typer import Option

from obie.cli.arguments import ProjectFolder


def serve(
    project: ProjectFolder,
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help="By default 8642, or any free one if that is taken.")
    ] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but a loopback address needs a token.")] = "127.0.0.1",
    queue: Annotated[int, Option(min=1, metavar="N", help="How many requests to /extract may wait.")] = 16,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open the workbench and the HTTP API. A folder that does not exist becomes a new project."""
    import os
    import secrets
    import sys
    import threading
    import webbrowser
    from contextlib import suppress

    from obie.cli.terminal import say
    from obie.drafts import is_vacant
    from obie.faults import ObieError
    from obie.project import Project
    from obie.server import listening
    from obie.server.guard import is_loopback

    chosen = os.environ.get("OBIE_TOKEN")
    if chosen and not (len(chosen) >= 16 and chosen.isascii() and chosen.replace("-", "").replace("_", "").isalnum()):
        raise ObieError("OBIE_TOKEN needs at least 16 characters, each a letter, a digit, - or _.")
    with listening.listen(host, port) as listener:
        is_new = is_vacant(project)
        with Project.create(project) if is_new else Project(project) as opened:
            opened.workshop.overview()  # A fault in the project's files is better named here than on a page.
        if is_new:
            say(f"Created {project}, a new project.")
        token = chosen or (None if is_loopback(listener.getsockname()[0]) else secrets.token_urlsafe(24))
        address = listening.address_of(listener, token)
        say("The workbench is at this address. Ctrl-C stops it.")
        print(address, flush=True)
        has_screen = sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
        if has_screen and sys.stdout.isatty() and not no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            listening.run(project, listener, token, queue)
