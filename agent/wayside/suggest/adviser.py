"""Answering for one moment after another, and learning from what the person then does."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from math import inf

import numpy as np

from wayside.store import learned, unread
from wayside.suggest import gleaning, nudges, presenting
from wayside.suggest.candidates import FEATURES, Lane, Offer
from wayside.suggest.context import Context, Timeline
from wayside.suggest.knowledge import Knowledge
from wayside.suggest.lessons import Lesson, Question, Sheet, Tutor
from wayside.suggest.ranking import rank

TAUGHT = 1000  # of a long import, only the last visits are ranked to teach the ranker


class Adviser:
    def __init__(self, timeline: Timeline, knowledge: Knowledge, welcome: Callable[[Offer], float]) -> None:
        self.timeline, self.knowledge, self._welcome = timeline, knowledge, welcome
        self.untaught = deque[tuple[int, float]](maxlen=TAUGHT)
        """The pages and times of imported visits."""
        self._tutor = Tutor()
        self._latest: Question | None = None
        self._shown = deque[Question](maxlen=8)
        self._gleaned = deque[tuple[int, float]](maxlen=16)

    def reconsider(self) -> None:
        """Something has changed that the last answer rested on."""
        self._latest = None

    def drop_answers(self) -> None:
        """A page has gone that they may name."""
        self._shown.clear()

    def question(self, context: Context) -> Question:
        latest = self._latest
        if not (latest and _moment(latest.ranking.context) == _moment(context)):
            latest = self._latest = Question.of(rank(context, self.knowledge, self._welcome))
        return latest

    def answer(
        self, url: str, window: str | None, now: float, level: nudges.Level, presented: bool
    ) -> presenting.Answer:
        question = self.question(self.timeline.on_page(url, window, now))
        self._shown.appendleft(question)
        nudge = nudges.choose(question.ranking, question.contenders, self.knowledge, level)
        if presented:
            return presenting.present(question.ranking, nudge, self.knowledge, level)
        return presenting.as_ranked(question.ranking, nudge)

    def offered(self, key: str) -> Offer | None:
        lanes = (ranked.suggestions for each in self._shown for ranked in each.ranking.lanes.values())
        return next((each.offer for lane in lanes for each in lane if each.offer.key == key), None)

    def take_feedback(self, number: int, key: str, lane: Lane | None, liked: bool) -> None:
        for question in self._shown:
            if lessons := [*question.judged(key, lane, liked)]:
                return self._keep(question.sheet(), lessons, number)
        return None

    def follow(self, page: int, time: float, arrived: bool, reworded: bool) -> None:
        """Take note of a live visit, or of more that is known of one."""
        trail = self.timeline.trail
        end = int(np.searchsorted(trail.time, time, "right"))
        if reworded and (page, time) in self._gleaned:
            self._gleaned.remove((page, time))
        # A visit that was not timed has its attention only once the next one has come.
        for row in range(max(end - 2, 0), end):
            if row < end - 1 or self.timeline.was_timed(row):
                self._glean(int(trail.page[row]), float(trail.time[row]), float(trail.attention[row]))
        if arrived:
            self.review(time)
            if context := self.timeline.after_visit(page, time):
                self._tutor.ask(self.question(context).sheet())

    def review(self, now: float = inf) -> None:
        for sheet, after in self._tutor.review(self.timeline.trail, now):
            self._keep(sheet, sheet.lessons(after, self.knowledge.db))

    def can_teach(self) -> bool:
        return bool(self.untaught) and not unread.holds(self.knowledge.db, self.untaught[0][0])

    def teach(self) -> None:
        """Learn from one imported visit."""
        page, time = self.untaught.popleft()
        if context := self.timeline.after_visit(page, time):
            self._glean(page, time, float(context.session.attention[-1]))
            ranking = rank(replace(context, in_hindsight=True), self.knowledge, self._welcome)
            sheet = Question.of(ranking).sheet()
            if (after := sheet.aftermath(self.timeline.trail)) is not None:
                self._keep(sheet, sheet.lessons(after, self.knowledge.db))

    def _glean(self, page: int, time: float, attention: float) -> None:
        if attention >= gleaning.HELD and (page, time) not in self._gleaned:
            self._gleaned.append((page, time))
            gleaning.glean(page, time, self.knowledge)

    def _keep(self, sheet: Sheet, lessons: Iterable[Lesson], feedback: int | None = None) -> None:
        moment = sheet.page, sheet.time
        for model, choice in lessons:
            learned.add_lesson(self.knowledge.db, model, FEATURES[model].checksum, moment, choice, feedback)


def _moment(context: Context) -> tuple[float, int, int, int]:
    return context.time, context.page, int(context.session.window[-1]), len(context.session)
