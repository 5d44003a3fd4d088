"""The one way in. The daemon, import and replay all drive this, from one thread, and tell it the time."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw
import numpy as np
from msgspec.structs import replace

from wayside import intake, recording, refit, settings
from wayside.capture import privacy, urls
from wayside.errors import WaysideError
from wayside.library import Library
from wayside.settings import Settings
from wayside.store import inbox, learned, pages, status, visits, wishes
from wayside.store.database import Database
from wayside.suggest import nudges, presenting
from wayside.suggest.candidates import FEATURES, Lane
from wayside.suggest.context import Context, Timeline
from wayside.suggest.knowledge import Behaviour, Knowledge
from wayside.suggest.lessons import Lesson, Question, Tutor
from wayside.suggest.ranking import rank
from wayside.suggest.wishes import Wishes
from wayside.text.embeddings import Embedder

TAUGHT = 1000  # of a long import, only the last visits are ranked to teach the ranker
REREAD_AT_ONCE, RELABELLED_AT_ONCE = 4, 1

log = logging.getLogger(__name__)


class Engine:
    def __init__(self, db: Database, settings: Settings, settings_file: Path | None = None) -> None:
        self.db, self.settings, self.settings_file = db, settings, settings_file
        self.embedder: Embedder | None = None
        self.settling = False
        """Set after an import: refit once more, however little is new."""
        self._load()

    def _load(self) -> None:
        with self.db:
            self.library = Library(self.db)
            if self.embedder:
                self.library.use(self.embedder)
        behaviour = learned.load(self.db, "behaviour", Behaviour) or Behaviour()
        self.knowledge = Knowledge(self.db, self.library, behaviour)
        self.timeline, self._tutor = Timeline(self.db), Tutor()
        self._latest: Question | None = None
        self._shown = deque[Question](maxlen=8)
        self._read_wishes()

    def _read_wishes(self) -> None:
        self.rules = privacy.Rules(wishes.privacy_rules(self.db), self.settings.record)
        self._wishes = Wishes(wishes.feedback(self.db), self.rules, self.library)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. If it fails, what is in memory goes back to what is stored."""
        self._latest = None
        try:
            with self.db:
                yield
        except WaysideError:
            raise
        except Exception:
            self._load()
            raise

    def use(self, embedder: Embedder) -> None:
        with self.writing():
            self.library.use(embedder)
            status.note(self.db, "model", self.settings.model)
        self.embedder = embedder

    def work_on_terms(self, why: str) -> None:
        status.note(self.db, "model", f"none, so working on terms alone. {why}")

    # Learning

    def receive(self, entries: Iterable[object], imported: bool = False) -> intake.Receipt:
        """Commit entries to the inbox. Nothing is learned yet."""
        return intake.receive(self.db, self.rules, entries, imported)

    def learn(self, enough: Callable[[int], bool] = lambda _: False) -> None:
        """Learn from the inbox until it is empty, a refit is due, or there were `enough` entries."""
        count, waiting = 0, None
        try:
            with self.writing():
                while waiting := inbox.first(self.db):
                    inbox.erase(self.db, waiting[0])
                    self._observe(waiting[1])
                    if enough(count := count + 1) or self.refit_due():
                        break
        except apsw.Error:
            raise
        except Exception as error:
            if not waiting:
                raise
            self._set_aside(*waiting, error)

    def _observe(self, letter: inbox.Letter) -> None:
        change = recording.record(self.db, letter, self.rules)
        self.timeline.touch(change.since)
        self._latest = None
        for page in change.orphans:
            self.library.remove(page)
            pages.delete(self.db, page)
            self._shown.clear()
        if change.reworded:
            self.library.learn(change.reworded)
        if change.arrived and not self._backlogged():
            self._review()
            if context := self.timeline.after_visit(change.arrived, letter.time):
                self._tutor.ask(self.question(context))

    def _set_aside(self, number: int, letter: inbox.Letter, error: Exception) -> None:
        """One page that cannot be learned must not block the rest: it loses its words, or else its place."""
        log.error("A visit could not be learned: %s", type(error).__name__)
        bare = letter.visit and replace(letter.visit, title=None, text=None, html=None, links=None)
        if bare != letter.visit:
            inbox.replace(self.db, number, replace(letter, visit=bare))
        else:
            inbox.erase(self.db, number)

    def _backlogged(self) -> bool:
        return inbox.size(self.db, TAUGHT) == TAUGHT

    def _review(self, everything: bool = False) -> None:
        for question, after in self._tutor.review(self.timeline.trail, everything):
            self._keep(question.lessons(after, self.db))

    def _keep(self, lessons: Iterable[Lesson], feedback: int | None = None) -> None:
        for model, choice in lessons:
            learned.add_lesson(self.db, model, FEATURES[model].checksum, choice, feedback)

    def reread_some(self) -> None:
        """Read a few pages again: those that arrived while there was no model, or all for a rebuild."""
        with self.writing():
            self.library.catch_up(REREAD_AT_ONCE)

    def relabel_some(self) -> bool:
        """Renew a label, so that nobody waits for it later. False if none was due."""
        if parents := self.library.outgrown():
            with self.writing():
                self.library.relabel(parents, RELABELLED_AT_ONCE)
        return bool(parents)

    def refit_due(self) -> bool:
        return self._content_due() or self._behaviour_due()

    def _content_due(self) -> bool:
        return self.library.refit_due() or (self._settles() and self.library.settle_due())

    def _behaviour_due(self) -> bool:
        due = refit.is_due(visits.ever_added(self.db), self.knowledge.behaviour.visits)
        return self._settles() or (due and not self._backlogged())

    def _settles(self) -> bool:
        return self.settling and not inbox.size(self.db, 1) and not self.library.behind()

    def next_refit(self) -> refit.Job | None:
        """Content goes first, since rules and tasks are about its interests."""
        if self._content_due():
            return refit.Content()
        if not self._behaviour_due():
            return None
        with self.writing():
            self._review(everything=self._settles())
            for model, keep in refit.LESSONS.items():
                learned.trim_lessons(self.db, model, keep)
        self.settling &= not self._settles()
        return refit.Snapshot.of(self.timeline.trail, self.knowledge, visits.ever_added(self.db))

    def adopt(self, result: refit.Result) -> None:
        with self.writing():
            if isinstance(result, Behaviour):
                learned.save(self.db, "behaviour", result)
                self.knowledge.behaviour = result
            else:
                self.library.adopt(result)

    def catch_up(self, progress: Callable[[], object] = lambda: None) -> None:
        """Learn all that waits, refitting in this process."""
        while True:
            if job := self.next_refit():
                self.adopt(refit.run(job, self.db))
            elif inbox.size(self.db, 1):
                self.learn(lambda count: count >= 200)
            elif self.library.behind():
                self.reread_some()
            else:
                return
            progress()

    # Suggesting

    def question(self, context: Context) -> Question:
        latest = self._latest
        if not (latest and _same_moment(latest.ranking.context, context)):
            latest = self._latest = Question.of(rank(context, self.knowledge, self._wishes.welcome))
        return latest

    def suggest(self, url: str, window: str | None, now: float, presented: bool = True) -> presenting.Answer:
        """The lanes and the nudge for someone on this page, with or without the panel's filters."""
        url = urls.clean(url)
        verdict = self.rules.judge(url)
        if verdict.keep == "nothing":
            return presenting.excluded(verdict.reason) if presented else presenting.nothing()
        question = self.question(self.timeline.on_page(url, window, now))
        self._shown.appendleft(question)
        level = nudges.LEVELS[self.settings.nudges]
        nudge = nudges.choose(question.ranking, question.contenders, self.knowledge, level)
        if presented:
            return presenting.present(question.ranking, nudge, self.knowledge, level)
        return presenting.as_ranked(question.ranking, nudge)

    # What the person says

    def give_feedback(self, kind: wishes.Kind, url: str, lane: Lane | None, now: float) -> int:
        url = urls.clean(url)
        key = urls.canonical(url)
        interest = self._interest_of(url) if kind == "less-interest" else None
        lessons = next(
            filter(None, ([*each.judged(key, lane, kind == "opened")] for each in self._shown)), []
        )
        with self.writing():
            if interest:
                self.library.hold(interest)
            number = wishes.add_feedback(self.db, now, kind, url, interest)
            self._keep(lessons, number)
        self._read_wishes()
        return number

    def _interest_of(self, url: str) -> int:
        key = urls.canonical(url)
        shown = (ranked.suggestions for each in self._shown for ranked in each.ranking.lanes.values())
        nodes = [each.offer.interest for lane in shown for each in lane if each.offer.key == key]
        if page := pages.find(self.db, url):
            nodes = self.knowledge.interests(np.array([page.id])).tolist()
        if not (nodes and self.library.path(nodes[0])):
            raise WaysideError("That page belongs to no interest.")
        return nodes[0]

    def undo_feedback(self, number: int) -> None:
        with self.writing():
            if not wishes.delete_feedback(self.db, number):
                raise WaysideError(f"There is no feedback {number}.")
        self._read_wishes()

    def merge_interests(self, node: int, into: int) -> None:
        with self.writing():
            self.library.merge(node, into)
            wishes.move_feedback(self.db, node, into)
        self._read_wishes()
        self.settling = True

    def change_setting(self, name: str, value: str) -> None:
        if self.settings_file:
            settings.save(self.settings_file, name, value)
        self.settings = replace(self.settings, **{name: value})
        self._read_wishes()

    def set_privacy_rule(self, pattern: str, keep: privacy.Keep | None) -> None:
        with self.writing():
            wishes.set_privacy_rule(self.db, privacy.pattern(pattern), keep)
        self._read_wishes()


def _same_moment(a: Context, b: Context) -> bool:
    return (a.time, a.page, a.session.window[-1], len(a.session)) == (
        b.time,
        b.page,
        b.session.window[-1],
        len(b.session),
    )
