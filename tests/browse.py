"""Opens pages in headless Chromium, with no network, and prints what it finds as JSON.

Debian's Python runs this, since that has python3-selenium."""

import json
import shutil
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

WIDTHS = (360, 768, 1400)
#: A4 less its margins, in CSS pixels.
PRINTED_WIDTH = 658
OPEN_EVERYTHING = """
for (const details of document.querySelectorAll("main details")) details.open = true;
for (const image of document.images) image.loading = "eager";
return Promise.all([...document.images].map((image) => image.decode().catch(() => {})));
"""
OVERFLOW = "const root = document.documentElement; return root.scrollWidth - root.clientWidth;"
CUT_TABLES = """
return [...document.querySelectorAll(".scroll")]
  .filter((element) => element.scrollWidth > element.clientWidth)
  .map((element) => element.closest("[id]").id);
"""
CONTENTS = """
const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
return {
  ids: all("[id]", (element) => element.id),
  links: all("[href], [src]", (element) => element.href ?? element.src),
  blank_images: [...document.images].filter((img) => !img.naturalWidth).map((img) => img.src),
  text: document.body.textContent,
};
"""


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    browser.set_script_timeout(300)
    return browser


def resize(browser, width):
    screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)


def sortings(browser):
    """The frontier's first column of throughputs: as it stands, and after each of three clicks."""
    orders = []
    for figure in browser.find_elements(By.ID, "frontier-throughput"):
        for _ in range(4):
            cells = figure.find_elements(By.CSS_SELECTOR, "tbody td:nth-child(2)")
            orders.append([float(cell.get_attribute("data-order")) for cell in cells])
            figure.find_elements(By.CSS_SELECTOR, "thead button")[1].click()
    return orders


def visit(browser, page):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "screen"})
    browser.get(Path(page).as_uri())
    browser.execute_script(OPEN_EVERYTHING)
    overflow = {}
    for width in WIDTHS:
        resize(browser, width)
        overflow[width] = browser.execute_script(OVERFLOW)
    observed = browser.execute_script(CONTENTS) | {"sortings": sortings(browser)}
    observed["cut_on_a_desk"] = browser.execute_script(CUT_TABLES)
    resize(browser, PRINTED_WIDTH + 15)  # and the scroll bar
    browser.execute_script("dispatchEvent(new Event('beforeprint'))")
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    overflow["print"] = browser.execute_script(OVERFLOW)
    console = [entry["message"] for entry in browser.get_log("browser")]
    return observed | {"overflow": overflow, "console": console}


if __name__ == "__main__":
    with chromium() as opened:
        json.dump({page: visit(opened, page) for page in sys.argv[1:]}, sys.stdout)
