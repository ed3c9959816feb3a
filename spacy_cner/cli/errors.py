"""How commands fail."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any


def with_short_errors(command: Callable[..., None]) -> Callable[..., None]:
    """Bad input ends in a message and exit status 1, with no traceback."""

    @wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            command(*args, **kwargs)
        except BrokenPipeError:
            raise  # typer ends quietly, as `| head` expects
        except (ValueError, OSError, ImportError) as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(1)

    return run
