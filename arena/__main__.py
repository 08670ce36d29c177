"""The way in, for `arena` and `python -m arena`."""

import gc

OBJECTS_AT_START = 150_000
"""More than a command's imports make. Collecting garbage among them takes a tenth of a start."""
YOUNG_OBJECTS = 50_000
"""The allocations between collections, after the first."""


def main() -> None:
    gc.set_threshold(OBJECTS_AT_START)
    gc.callbacks.append(lambda *_: gc.set_threshold(YOUNG_OBJECTS))
    try:
        from arena.cli.main import main as run

        run()
    except KeyboardInterrupt:  # during the imports, before the command has its own handlers
        raise SystemExit(130) from None
    finally:
        gc.freeze()  # so that the interpreter's exit does not search all that was imported


if __name__ == "__main__":
    main()
