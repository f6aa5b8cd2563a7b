"""A robot's loop: learns the objects in PHOTOS/NAME/, then decides what to do about each frame."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import whatsit


def learn(client: whatsit.Client, photos: Path) -> None:
    client.add(whatsit.View(photo, photo.parent.name) for photo in sorted(photos.glob("*/*")))
    for event in client.train():
        print(f"{event.fraction_done:4.0%} {event.phase}", file=sys.stderr)


def camera(files: list[Path]) -> Iterator[whatsit.Frame]:
    """Files stand in for a camera, which would give Frame(array, channels="bgr", depth=...)."""
    for file in files:
        yield whatsit.Frame(file)


def decide(event: whatsit.WatchEvent) -> str:
    if event.answer is None:
        return f"wait: {event.failure}"
    instance = event.answer.objects[0].instance
    return "leave it" if instance is None else f"pick up {instance}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", metavar="HOST:PORT")
    parser.add_argument("photos", metavar="PHOTOS", type=Path)
    parser.add_argument("frames", metavar="FRAME", type=Path, nargs="+")
    arguments = parser.parse_args()
    try:
        with whatsit.Client(arguments.server) as client:
            learn(client, arguments.photos)
            for event in client.watch(camera(arguments.frames)):
                print(decide(event))
    except (whatsit.WhatsitError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
