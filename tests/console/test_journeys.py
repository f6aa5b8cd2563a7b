"""An operator's work, from start to end, in a browser."""

import functools
import http.server
import shutil
import threading
from pathlib import Path

from browsing import choose, go, press, see, visit
from playwright.sync_api import Browser, Page, expect
from programs import Server, run, serve
from web import Web, plain_view

pytest_plugins = ["browsing"]


def teach_by_manifest(page: Page, pictures: Path, folder: Path) -> None:
    header, *rows = (pictures / "taught.csv").read_text().splitlines()
    rows = [row for row in rows if ",mug-1," in row or ",duck-1," in row][::2]
    (folder / "taught").mkdir(parents=True)
    for row in rows:
        shutil.copy(pictures / row.split(",")[0], folder / "taught")
    (folder / "views.csv").write_text("\n".join([header, *rows]))
    choose(page, "Choose a folder", folder)
    press(page, "Add 24 pictures")
    see(page, "Added 24 views of 2 objects")


def teach_by_pattern(page: Page, pictures: Path) -> None:
    choose(page, "Choose files", *sorted(pictures.glob("taught/teapot-1_at_0*.png")))
    page.get_by_label("Pattern").fill("{instance}_at_{angle}.png")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name", exact=True)).to_have_value("teapot-1")
    press(page, "Add 7 pictures")


def expect_verdict(page: Page, picture: Path, *verdicts: str) -> None:
    choose(page, "Choose a picture", picture)
    expect(page.locator(".verdict")).to_have_text(list(verdicts))


def expect_pages_to_fit_a_phone(browser: Browser, server: Server) -> None:
    places = ["objects", "object?name=mug-1", "add", "train", "try", "versions", "compare?a=1&b=2"]
    titles = ["Objects", "mug-1", "Add", "Train", "Try", "Versions", "Compare"]
    with visit(browser, server, phone=True) as page:
        for place, title in zip(places, titles, strict=True):
            page.goto(f"http://{server.http_address}/#/{place}")
            expect(page.get_by_role("heading", level=1)).to_contain_text(title)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, place


def test_from_an_empty_database_through_upload_train_try_and_rollback(
    browser: Browser, page: Page, server: Server, pictures: Path, tmp_path: Path
) -> None:
    see(page, "No objects yet")
    page.get_by_role("link", name="Add pictures").click()
    teach_by_manifest(page, pictures, tmp_path / "photos")
    press(page, "Train now")
    see(page, "Version 1 is ready")
    expect(page.get_by_role("img", name="The objective")).to_be_visible()

    go(page, "Try")
    expect_verdict(page, pictures / "asked/duck-1_at_067.png", "duck-1")
    expect(page.locator(".candidate").first).to_contain_text("duck-1")
    expect(page.locator(".path li")).to_contain_text(["duck", "duck-1", "°", "°"])
    expect(page.locator(".outline canvas")).to_be_visible()

    go(page, "Add")
    teach_by_pattern(page, pictures)
    press(page, "Train now")
    see(page, "Version 2 is ready")
    see(page, "has no views from 90° round to 0°")

    go(page, "Versions")
    page.get_by_role("link", name="Compare").last.click()
    expect(page.locator("section", has_text="Only version")).to_contain_text(["No", "teapot-1"])
    page.get_by_role("link", name="Try a picture on both").click()
    teapot = pictures / "taught/teapot-1_at_045.png"
    expect_verdict(page, teapot, "Unknown", "teapot-1")

    go(page, "Versions")
    press(page, "Roll back to version 1")
    press(page, "Roll back")
    see(page, "Serving version 1, pinned")
    (answer,) = server.cli("recognize", teapot)
    assert answer["model_version"] == 1
    assert "instance" not in answer["objects"][0]
    expect_pages_to_fit_a_phone(browser, server)

    press(page, "Unpin and serve the newest")
    see(page, "is serving")
    assert server.cli("recognize", teapot)[0]["objects"][0]["instance"] == "teapot-1"


def test_labels_are_fixed_by_keyboard_and_names_stay_text(page: Page, server: Server) -> None:
    web = Web(server.http_address)
    name = '<img src=x onerror="alert(1)"> & ../#?%41'
    web.call("AddObjects", *(plain_view(name, n) | {"angle_degrees": 90 * n} for n in range(3)))
    web.call("AddObjects", plain_view("pen", 9))
    page.reload()
    see(page, "2 objects")
    page.keyboard.type("/IMG")
    see(page, "1 of 2 objects")
    page.get_by_role("link", name=name).press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)

    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "180")
    page.get_by_role("button", name="Edit view").press("Enter")
    page.get_by_label("Angle (°)").fill("200")
    page.keyboard.press("Enter")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "200")

    press(page, "Delete the view")
    press(page, "Delete")
    see(page, "2 views")
    assert [view["angle_degrees"] for view in web.views(name)] == [0, 90]

    press(page, "Edit labels")
    page.get_by_label("Name").fill("pen")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("pen")
    page.get_by_label("Name").fill("mug")
    page.get_by_label("Category").fill("cups")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("mug")
    assert web.call("GetObject", {"instance": "mug"})["category"] == "cups"
    press(page, "Delete the object")
    press(page, "Delete")
    expect(page.locator(".tile")).to_have_text(["pen1 view"])


def test_a_token_gives_its_role(browser: Browser, tmp_path: Path) -> None:
    keys = tmp_path / "keys"
    run("whatsit", "credentials", keys, "--operator", "ada", "--robot", "r1")

    def sign_in(token: str) -> None:
        page.get_by_label("Token").fill(token)
        press(page, "Sign in")

    with serve(tmp_path, "--tokens", keys / "tokens") as server, visit(browser, server) as page:
        sign_in("not-a-real-token")
        see(page, "does not know this token")
        sign_in((keys / "r1.token").read_text())
        page.get_by_role("link", name="Add").click()
        see(page, "This is for operators")
        press(page, "Sign out")
        sign_in((keys / "ada.token").read_text())
        see(page, "Drop pictures")


def test_a_lost_server_is_reported(page: Page, server: Server) -> None:
    see(page, "No objects yet")
    server.process.terminate()
    server.process.wait()
    page.get_by_role("link", name="Versions").click()
    see(page, "Cannot reach the server")


def test_another_site_can_neither_read_nor_change(
    browser: Browser, server: Server, tmp_path: Path
) -> None:
    web = Web(server.http_address)
    web.call("AddObjects", plain_view("mug"))
    (tmp_path / "index.html").write_text("<title>Another site</title>")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        with browser.new_page() as page:
            page.goto(f"http://127.0.0.1:{site.server_port}/")
            outcome = page.evaluate(
                """async (api) => {
                  const body = '{"instance": "mug"}';
                  await fetch(`${api}/DeleteObject`, {method: "POST", mode: "no-cors", body})
                    .catch(() => {});
                  return fetch(`${api}/ListObjects`, {method: "POST"})
                    .then(() => "read", () => "no");
                }""",
                f"http://{server.http_address}/v1",
            )
        site.shutdown()
    assert outcome == "no"
    assert len(web.views("mug")) == 1


def grow_and_reload(page: Page, server: Server, numbers: range) -> list[str]:
    """Returns the addresses that the page has asked for."""
    for first in range(0, len(numbers), 1000):
        views = (plain_view(f"part {number}", number) for number in numbers[first : first + 1000])
        Web(server.http_address).call("AddObjects", *views)
    page.reload()
    milliseconds = page.wait_for_function(
        "() => document.querySelectorAll('.tile img').length >= 15 && performance.now()"
    ).json_value()
    print(f"\n{numbers.stop} objects, to a screen of thumbnails: {milliseconds:.0f} ms")
    return list(page.evaluate("performance.getEntriesByType('resource').map((r) => r.name)"))


def test_3000_objects_cost_a_screenful(page: Page, server: Server) -> None:
    """With pytest's -s, it prints the times that docs/console.md gives."""
    see(page, "No objects yet")
    grow_and_reload(page, server, range(30))
    requests = grow_and_reload(page, server, range(30, 3000))
    see(page, "3,000 objects")
    assert page.locator(".tile").count() <= 120
    assert 0 < sum("Thumbnail" in url for url in requests) <= 60

    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.get_by_label("Search").press_sequentially("part 2999")
    seconds = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
    print(f"The page's CPU time per key of a search: {1000 * seconds['TaskDuration'] / 9:.0f} ms")
    expect(page.locator(".tile strong")).to_have_text(["part 2999"])
    page.get_by_label("Search").fill("")
    page.locator(".tile").last.scroll_into_view_if_needed()
    expect(page.get_by_text("part 100", exact=True)).to_be_attached()
