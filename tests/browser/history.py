"""A made-up past: three hobbies, each with pages that are read now and then, and one firm habit."""

import random
from datetime import UTC, datetime, timedelta

WORDS = {
    "bread": "sourdough starter flour dough loaf crumb crust oven proofing hydration levain rye yeast",
    "bicycle": "bicycle chain derailleur cassette brake cable wheel spoke tyre gear shifter hub rim",
    "stars": "telescope eyepiece nebula galaxy mount aperture planet mirror sky orbit lens moon comet",
}
PAGES = {
    "bread": {
        "crumb.example/country-loaf": "A country sourdough loaf, step by step",
        "bakersmath.example/hydration": "Dough hydration calculator",
        "hearth.example/starter": "Reviving a sluggish sourdough starter",
        "millers.example/flour": "Which flour for sourdough? Protein explained",
        "ovenspring.example/steam": "Steam, crust and oven spring at home",
        "hearth.example/proofing": "Reading the crumb: under- or over-proofed?",
        "ryebaker.example/levain": "Building a rye levain overnight",
    },
    "bicycle": {
        "spanner.example/derailleur": "Indexing a rear derailleur",
        "gearing.example/ratios": "Gear ratio chart",
        "spanner.example/chain": "When to replace a bicycle chain",
        "truing.example/wheel": "Truing a wheel without a stand",
        "workstand.example/brakes": "Replacing a brake cable",
        "truing.example/hubs": "Servicing a loose-ball hub",
    },
    "stars": {
        "nightsky.example/tonight": "The planets tonight",
        "clouds.example/forecast": "Cloud and seeing forecast",
        "optics.example/eyepieces": "Choosing a telescope eyepiece",
        "optics.example/collimation": "Collimating a Newtonian mirror",
        "deepsky.example/orion": "Finding the Orion nebula",
        "deepsky.example/mounts": "Aligning an equatorial mount",
    },
}
UNREAD = {
    "bread": {
        "crumb.example/shaping": "Shaping sourdough for a taller loaf",
        "coldferment.example/overnight": "Proofing dough overnight in the fridge",
    },
}


def _text(topic, address):
    chance = random.Random(address)
    words = WORDS[topic].split()
    weights = [1 / rank for rank in range(2, len(words) + 2)]
    sentence = "The {} and the {} are for the {}, so the {} is before the {}."
    return [
        " ".join(sentence.format(*chance.choices(words, weights, k=5)) for _ in range(4)) for _ in range(3)
    ]


def serve(web):
    for topic, pages in PAGES.items():
        unread = UNREAD.get(topic, {})
        links = " or ".join(f"<a href=http://{address}>{title}</a>" for address, title in unread.items())
        for address, title in (pages | unread).items():
            paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in _text(topic, address))
            further = f"<p>When this much is familiar, it is a good time to go on to {links} as well.</p>"
            web.page(address, title, text=f"<h1>{title}</h1>{paragraphs}", body=further if links else "")


def visits():
    """Every other day one hobby: its first page, then always its second, then one of the others."""
    for session in range(24):
        topic = list(PAGES)[session % 3]
        first, second, *others = PAGES[topic]
        start = datetime.now(UTC) - timedelta(days=2 * (24 - session))
        for step, address in enumerate([first, second, others[session // 3 % len(others)]]):
            yield {
                "time": (start + timedelta(minutes=2 * step)).isoformat(),
                "url": f"http://{address}",
                "title": PAGES[topic][address],
                "text": "\n".join(_text(topic, address)),
                "dwell": 100,
            }
