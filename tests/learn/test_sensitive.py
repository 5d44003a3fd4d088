import pytest

from wayside.learn.interests.sensitive import is_sensitive
from wayside.text.words import words


@pytest.mark.parametrize(
    "title",
    [
        "Living with Crohn's",
        "Payday loans near me",
        "Am I bisexual?",
        "Side effects and dosage",
        "diabetes.org",
        "Dossier de surendettement",
        "Симптомы депрессии",
        "糖尿病的早期症状",
        "借金の相談",
    ],
)
def test_a_title_gives_a_subject_away(title):
    assert is_sensitive(words(title))


@pytest.mark.parametrize(
    "title",
    [
        "Abort a merge",
        "The Great Depression",
        "Tropic of Cancer",
        "Technical debt",
        "SVG stroke",
        "Essex hotels",
    ],
)
def test_other_uses_of_the_words_are_innocent(title):
    assert not is_sensitive(words(title))


def test_a_text_must_dwell_on_the_subject():
    story = "She mapped the coast, trained pilots and built lighthouses. " * 30
    assert not is_sensitive([], words(f"{story} She died of cancer."))
    assert is_sensitive([], words(story + "Her cancer came back, and chemotherapy began. " * 2))
