"""Headless Chromium, kept to loopback. As an imported plugin: PYTEST_DONT_REWRITE."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import pytest
from playwright.sync_api import Browser, ConsoleMessage, Page, expect, sync_playwright
from programs import Server

# Generous, since a training may share its cores with other tests.
TIMEOUT_MILLISECONDS = 120_000
FLAGS = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("Chromium is missing; ./run install browser gets it")
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@contextmanager
def visit(browser: Browser, server: Server, *, phone: bool = False) -> Iterator[Page]:
    """The console. It fails if the page throws, breaks its policy or asks another server."""
    origin = f"http://{server.http_address}/"
    complaints: list[str] = []
    urls: list[str] = []

    def listen(message: ConsoleMessage) -> None:
        if message.type == "error" and "Failed to load resource" not in message.text:
            complaints.append(message.text)

    with browser.new_context(
        viewport={"width": 360, "height": 740} if phone else {"width": 1280, "height": 800},
        is_mobile=phone,
        has_touch=phone,
    ) as context:
        context.set_default_timeout(TIMEOUT_MILLISECONDS)
        page = context.new_page()
        page.on("console", listen)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: urls.append(request.url.removeprefix("blob:")))
        page.goto(origin)
        yield page
    assert not complaints, complaints
    assert all(url.startswith(origin) for url in urls), urls


@pytest.fixture
def page(browser: Browser, server: Server) -> Iterator[Page]:
    with visit(browser, server) as opened:
        yield opened


def go(page: Page, section: str) -> None:
    page.get_by_role("navigation").get_by_role("link", name=section).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(section)


def press(page: Page, name: str) -> None:
    """Clicks a button, of the dialog if one is open."""
    dialog = page.get_by_role("dialog")
    (dialog if dialog.count() else page).get_by_role("button", name=name, exact=True).click()


def choose(page: Page, button: str, *files: object) -> None:
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files([str(file) for file in files])


def see(page: Page, text: str) -> None:
    expect(page.get_by_text(text).first).to_be_visible()
