"""A topic of made-up news, driven as the app drives it."""

from isthmus import Document
from isthmus._core.codebook import Code, Codebook
from isthmus._jobs.topics import changes, checks, editing
from isthmus._jobs.topics.live import live_topics
from isthmus._jobs.topics.results import Results
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.store.documents import Input
from isthmus._workspace.store.sources import Origin

WORDS = {"sport": "team goal coach", "money": "bank loan stock", "health": "doctor virus nurse"}
BOOK = Codebook.of(Code("", name, words) for name, words in list(WORDS.items())[:2])


def truth(n):
    """Every seventh report reads like the next subject, so the model errs."""
    return list(WORDS)[(n + (n % 7 == 0)) % 2]


def report(n, edit=""):
    text = f"The {list(WORDS.values())[n % 2]} came up in the report numbered {n}{edit}."
    return Document(text, id=f"r{n}", lang="en", fields={"outlet": "AB"[n % 3 == 0]})


def upload(name, documents, **how):
    documents = [report(x) if isinstance(x, int) else x for x in documents]
    return Input(documents, Origin(name), **how)


class Study:
    def __init__(self, path):
        self.workspace = OpenWorkspace(path)
        self.live = live_topics(self.workspace)
        known = self.workspace.overview().topics
        self.id = known[0]["id"] if known else editing.create_topic(self.workspace, "news")

    @property
    def contents(self):
        return self.workspace.contents(self.id)

    @property
    def sources(self):
        return {each.name: each.documents for each in self.workspace.overview().sources}

    def results(self):
        return Results.of(self.workspace, self.live, self.id)

    def agree(self, operation):
        """Apply it, and check that it did what its preview said."""
        shown = self.workspace.preview(operation)
        assert self.workspace.apply(operation, shown.token) == shown
        return shown

    def adding(self, *inputs):
        return changes.add_documents(self.workspace, inputs, "none")

    def add(self, name, documents, **how):
        return self.agree(self.adding(upload(name, documents, **how)))

    def undo(self):
        self.workspace.undo(self.workspace.last_change()[0])

    def passage(self, n):
        return next(x.id for x in self.contents.found.passages if x.document == f"r{n}")

    def aspect(self, name):
        return next(each for each in self.contents.aspects if each.name == name)

    def label(self, passage, *names, coder=""):
        numbers = [self.aspect(name).number for name in names]
        editing.label(self.workspace, self.id, passage, numbers, None, coder)

    def check(self, count):
        """Give the true label to the next passages that are due."""
        contents = self.contents
        numbers = {each.name: each.number for each in contents.aspects}
        for id in contents.sample.due[:count]:
            name = truth(int(contents.passage(id).document[1:]))
            editing.label(self.workspace, self.id, id, [numbers[name]])

    def draw(self, size):
        checks.draw(self.workspace, self.id, size)
