"""Prints the seconds that each Recognize of an array takes, for benchmarks/python.cc."""

import asyncio
import sys
import time
from pathlib import Path

import numpy as np
import whatsit


def time_blocking(address, pixels, count):
    with whatsit.Client(address) as client:
        for _ in range(count):
            start = time.perf_counter()
            client.recognize(pixels, channels="rgb")
            yield time.perf_counter() - start


async def time_asyncio(address, pixels, count):
    seconds = []
    async with whatsit.AsyncClient(address) as client:
        for _ in range(count):
            start = time.perf_counter()
            await client.recognize(pixels, channels="rgb")
            seconds.append(time.perf_counter() - start)
    return seconds


def main(kind, address, pixel_file, side, count):
    pixels = np.frombuffer(Path(pixel_file).read_bytes(), np.uint8).reshape(int(side), -1, 3)
    if kind == "asyncio":
        print(*asyncio.run(time_asyncio(address, pixels, int(count))))
    else:
        print(*time_blocking(address, pixels, int(count)))


if __name__ == "__main__":
    main(*sys.argv[1:])
