"""The part of Playwright's locators and assertions that the tests use, for pages that only run scripts.

Playwright cannot reach the sidebar or the popup of a stock Firefox.
"""

from playwright import sync_api

from waiting import until

ROLES = {
    "button": "button",
    "definition": "dd",
    "heading": "h1, h2",
    "link": "a[href]",
    "listitem": "li",
    "main": "main",
    "searchbox": "[type=search]",
    "radio": "[type=radio]",
    "region": "section[aria-label]",
}
FIND = """([steps, action]) => {
    const nameOf = element => element.ariaLabel ?? (element.labels?.[0] ?? element).textContent;
    let found = [document];
    for (const {css, name, text, first} of steps) {
        if (css) found = found.flatMap(element => [...element.querySelectorAll(css)]);
        if (name) found = found.filter(element => nameOf(element).includes(name));
        if (text) found = found.filter(element => element.textContent.includes(text));
        if (first) found = found.slice(0, 1);
    }
    return ACTION;
}"""


class Locator:
    def __init__(self, page, *steps):
        self.page, self.steps = page, steps

    def _then(self, **step):
        return Locator(self.page, *self.steps, step)

    def locator(self, css):
        return self._then(css=css)

    def get_by_role(self, role, name=None, level=None):
        return self._then(css=f"h{level}" if level else ROLES.get(role, f"[role={role}]"), name=name)

    def get_by_label(self, name):
        return self._then(css="input", name=name)

    def filter(self, has_text):
        return self._then(text=has_text)

    @property
    def first(self):
        return self._then(first=True)

    def each(self, expression):
        return self.page.evaluate(FIND.replace("ACTION", f"found.map(it => {expression})"), [self.steps], 3)

    def _act(self, statements):
        ready = "found.length === 1 && !found[0].matches(':disabled') && !found[0].closest('[inert]')"
        script = FIND.replace(
            "ACTION", f"{ready} && (it => {{ it.focus(); {statements}; return true }})(found[0])"
        )
        until(lambda: self.page.evaluate(script, [self.steps], 5))

    def click(self, **_):
        self._act("it.click()")

    check = click

    def press(self, key):
        assert key == "Enter"
        self._act("it.matches('input') ? it.form.requestSubmit() : it.click()")

    def fill(self, text):
        self._act(f"it.value = {text!r}; it.dispatchEvent(new Event('input'))")

    def get_attribute(self, name):
        return until(lambda: self.each(f"it.getAttribute({name!r})"))[0]


class _Expectation:
    def __init__(self, locator):
        self.locator = locator

    def _until(self, expression, holds):
        seen = []
        try:
            until(
                lambda: (
                    seen.append(self.locator.each(expression)) or (seen[-1] is not None and holds(seen[-1]))
                )
            )
        except AssertionError:
            raise AssertionError(f"{self.locator.steps}: {expression} is {seen[-1]}") from None

    def _is(self, expression, *values):
        self._until(expression, [*values].__eq__)

    def to_contain_text(self, text):
        self._until("it.textContent", lambda found: len(found) == 1 and text in found[0])

    def not_to_contain_text(self, text):
        self._until("it.textContent", lambda found: len(found) == 1 and text not in found[0])

    def to_have_text(self, text):
        self._is("it.textContent.trim()", *([text] if isinstance(text, str) else text))

    def to_have_attribute(self, name, value):
        self._is(f"it.getAttribute({name!r})", value)

    def to_have_count(self, count):
        self._is("1", *[1] * count)

    def to_be_visible(self):
        self._is("it.checkVisibility()", True)

    def to_be_checked(self):
        self._is("it.checked", True)

    def to_be_enabled(self):
        self._is("it.matches(':disabled')", False)

    def to_be_focused(self):
        self._is("it === document.activeElement", True)


def expect(locator):
    return _Expectation(locator) if isinstance(locator, Locator) else sync_api.expect(locator)
