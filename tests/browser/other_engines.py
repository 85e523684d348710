"""WebKit, which every iPhone uses, and Firefox, as the system has them installed. Selenium downloads nothing."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_S = 60
NO_BACKGROUND_NETWORKING = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


def installed(*names):
    """The path of a program that goes by one of these names. Without it the test is skipped."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


@contextmanager
def webkit(environment):
    driver, xvfb = installed("WebKitWebDriver"), installed("Xvfb")
    with subprocess.Popen([xvfb, "-displayfd", "1", "-screen", "0", "1400x900x24"], stdout=subprocess.PIPE) as screen:
        try:
            display = {"DISPLAY": f":{int(screen.stdout.readline())}"}
            service = webdriver.WebKitGTKService(driver, env=environment | display)
            with webdriver.WebKitGTK(options=webdriver.WebKitGTKOptions(), service=service) as browser:
                yield browser
        finally:
            screen.terminate()


def firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.preferences.update(NO_BACKGROUND_NETWORKING)
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver"), env=environment))


def private_home(folder):
    """An environment in which a browser keeps its files in a folder of the test's."""
    return {**os.environ, "HOME": str(folder)}


class Page:
    """Each step waits until it can be done."""

    def __init__(self, browser):
        self.browser = browser

    def until(self, condition):
        wait = WebDriverWait(self.browser, PATIENCE_S, ignored_exceptions=[WebDriverException])
        return wait.until(lambda _: condition())

    def open(self, address, width, height):
        self.browser.set_window_size(width, height)
        self.browser.get(address)

    def find(self, selector, text=""):
        script = "return [...document.querySelectorAll(arguments[0])].find((e) => e.textContent.includes(arguments[1]))"
        return self.until(lambda: self.browser.execute_script(script, selector, text))

    def tap(self, *names):
        """Press buttons of My trips, each once its screen has faded in and takes taps."""
        has_faded_in = "return !document.querySelector('.screen').getAnimations().length"
        for name in names:
            self.until(lambda: self.browser.execute_script(has_faded_in))
            self.find(".my-trips button", name).click()

    def fill(self, field, value):
        """Set a field whose picker is the system's own, and out of the driver's reach."""
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', { bubbles: true }))"
        self.browser.execute_script(script, field, value)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()
