"""Take the documentation's pictures of the dashboard from `wayside demo`. It needs Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"


def main() -> None:
    command = [sys.executable, "-m", "wayside", "demo", "--no-open"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo,
        sync_playwright() as playwright,
    ):
        try:
            assert demo.stdout
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--no-proxy-server"]
            )
            page = browser.new_page(viewport={"width": 1280, "height": 940}, reduced_motion="reduce")
            page.goto(demo.stdout.readline().strip())
            for view in ("Interests", "Tasks", "History"):
                page.emulate_media(color_scheme="dark" if view == "History" else "light")
                page.get_by_role("link", name=view, exact=True).click()
                expect(page.get_by_role("heading", level=1)).to_have_text(view)
                page.screenshot(path=IMAGES / f"{view.lower()}.png")
        finally:
            demo.terminate()


if __name__ == "__main__":
    main()
