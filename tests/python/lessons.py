"""A small lesson from the demo's pictures, and what a taught robot should do afterwards."""

import csv
import shutil
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Photo:
    path: Path
    category: str
    instance: str
    angle_degrees: float


def read_photos(manifest: Path) -> list[Photo]:
    with manifest.open() as file:
        return [
            Photo(manifest.parent / image, category, instance, float(angle))
            for image, category, instance, angle in list(csv.reader(file))[1:]
        ]


@dataclass(frozen=True)
class Lesson:
    """Three objects that stand on the demo's table, a new view of each, and a stranger."""

    taught: list[Photo]
    asked: list[Photo]
    stranger: Photo

    @staticmethod
    def of(pictures: Path) -> "Lesson":
        new_views = read_photos(pictures / "asked.csv")
        asked = [new_views[index] for index in (2, 6, 8)]
        names = {photo.instance for photo in asked}
        taught = [one for one in read_photos(pictures / "taught.csv") if one.instance in names]
        return Lesson(taught, asked, new_views[-1])

    def lay_out(self, folder: Path) -> Path:
        """Copies every second taught picture to folder/INSTANCE/."""
        for photo in self.taught[::2]:
            (folder / photo.instance).mkdir(parents=True, exist_ok=True)
            shutil.copy(photo.path, folder / photo.instance)
        return folder

    @property
    def frames(self) -> list[Path]:
        return [photo.path for photo in [*self.asked, self.stranger]]

    @property
    def decisions(self) -> list[str]:
        """What the example robots print for `frames`."""
        return [f"pick up {photo.instance}" for photo in self.asked] + ["leave it"]
