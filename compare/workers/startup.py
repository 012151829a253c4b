"""What a worker's process does before its first job."""

from contextlib import suppress

from nashcheck.support.collector import kept_to_the_end


def start(expected_backend: str) -> None:
    with kept_to_the_end():
        from nashcheck.solvers.backends import BACKENDS

        from .main import main

        if expected_backend in BACKENDS:
            with suppress(Exception):  # The job will meet it again, and tell of it.
                BACKENDS[expected_backend].load_ahead()
    main()
