"""How pictures come into the console, in a browser."""

from pathlib import Path

import pytest
from browsing import choose, go, press, see, visit
from PIL import Image
from playwright.sync_api import Browser, Page, expect
from programs import Server
from web import Web, sideways

pytest_plugins = ["browsing"]


def drop(page: Page, *paths: Path) -> None:
    """As from a file manager, for which Playwright has no call of its own."""
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    tools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        tools.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 250, "data": data})


def test_a_sideways_tiff_is_boxed_upright(page: Page, server: Server, tmp_path: Path) -> None:
    (tmp_path / "scan.tiff").write_bytes(sideways("TIFF"))
    go(page, "Add")
    choose(page, "Choose files", tmp_path / "scan.tiff")
    expect(page.locator(".pick img")).to_be_visible()
    press(page, "Add 1 picture")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    page.keyboard.type("flag")

    press(page, "Edit scan.tiff")
    stage = page.get_by_role("application").bounding_box()
    assert stage is not None
    page.mouse.move(stage["x"] + 0.75 * stage["width"], stage["y"] + 0.9 * stage["height"])
    page.mouse.down()
    page.mouse.move(stage["x"] + 0.25 * stage["width"], stage["y"] + 0.6 * stage["height"])
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    press(page, "Done")
    press(page, "Add 1 picture")
    see(page, "Added 1 view")
    (view,) = Web(server.http_address).views("flag")
    box = {"x": 50 + 8, "y": 240, "width": 100, "height": 120}
    assert view["region"]["box"] == pytest.approx(box, abs=2)


def test_a_box_is_shared_only_among_pictures_of_one_size(
    page: Page, server: Server, tmp_path: Path
) -> None:
    (tmp_path / "mug").mkdir()
    for name, side in (("a", 100), ("b", 100), ("c", 200)):
        Image.new("RGB", (side, side), (ord(name), 0, 0)).save(tmp_path / f"mug/{name}.png")
    go(page, "Add")
    choose(page, "Choose a folder", tmp_path / "mug")
    press(page, "Edit mug/a.png")
    page.get_by_role("application").press("ArrowUp")
    press(page, "Use this box for all 3")
    see(page, "2 of 3 pictures have this box")
    press(page, "Done")
    press(page, "Add 3 pictures")
    see(page, "Added 3 views")
    boxes = [view.get("region", {}).get("box") for view in Web(server.http_address).views("mug")]
    assert boxes == [{"x": 20, "y": 20, "width": 60, "height": 60}] * 2 + [None]


def test_a_dropped_folder_is_stored_but_for_its_bad_file(
    page: Page, server: Server, tmp_path: Path
) -> None:
    folder = tmp_path / "photos/cups/mug"
    folder.mkdir(parents=True)
    (folder / "good.jpg").write_bytes(sideways("JPEG"))
    (folder / "bad.jpg").write_text("no picture")
    go(page, "Add")
    drop(page, tmp_path / "photos")
    press(page, "Add 2 pictures")
    see(page, "Added 1 view")
    expect(page.locator(".troubled li")).to_contain_text(["photos/cups/mug/bad.jpg"])
    assert [view["category"] for view in Web(server.http_address).views("mug")] == ["cups"]


def test_a_webcam_teaches_an_object(page: Page, server: Server) -> None:
    go(page, "Add")
    press(page, "Use the camera")
    for taken in ("1 picture taken", "2 pictures taken"):
        press(page, "Take a picture")
        see(page, taken)
    press(page, "Done")
    page.get_by_label("Name", exact=True).fill("clock")
    press(page, "Add 2 pictures")
    see(page, "of 1 object")
    assert Web(server.http_address).views("clock")


def test_a_phones_photos_are_kept_apart_though_they_have_one_name(
    browser: Browser, server: Server, tmp_path: Path
) -> None:
    with visit(browser, server, phone=True) as phone:
        go(phone, "Add")
        for count, form in enumerate(["JPEG", "PNG"], start=1):
            photo = tmp_path / form / "image.jpg"
            photo.parent.mkdir()
            photo.write_bytes(sideways(form))
            choose(phone, "Use the camera", photo)
            expect(phone.locator(".pick")).to_have_count(count)
        phone.get_by_label("Name", exact=True).fill("flag")
        press(phone, "Add 2 pictures")
        see(phone, "Added 2 views of 1 object")
