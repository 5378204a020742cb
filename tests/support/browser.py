"""Real Chromium, in which a page fails its test if it logs an error or requests anything."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from support.reference import require

RECORD_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective));
"""


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    require(program, "Chromium is not installed: apt-get install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@contextmanager
def opened(browser, path, width=1280):
    with browser.new_context(viewport={"width": width, "height": 900}, offline=True) as context:
        page, faults, requests = context.new_page(), [], []
        page.add_init_script(RECORD_VIOLATIONS)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        try:
            page.wait_for_selector("main[aria-busy=false], #procedure-search")
            yield page
        finally:
            assert not faults, faults
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
