"""Draw a topic's blind random sample, end it, and hand it to a reader."""

from collections import defaultdict

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._formats import writing
from isthmus._formats.labels.samples import choices
from isthmus._workspace.contents import Contents, read_contents
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.store import samples


def draw(workspace: OpenWorkspace, id: int, size: int) -> None:
    """Grow the sample to `size`. Each draw goes to the stratum with the smallest part drawn."""
    found = workspace.result_set(id)
    with workspace.editing(id) as (db, variable):
        sample = read_contents(db, id, found).sample
        pools: dict[int | None, list[str]] = defaultdict(list)
        for passage in reversed(found.shuffled):
            if passage in sample.unlabelled:
                pools[sample.stratum_of(passage)].append(passage)
        newcomers, (drawn, sizes), draws = (
            sorted(pools[None]),
            sample.sizes(),
            list[tuple[int | None, str]](),
        )
        while len(sample.draws) + len(draws) < size and any(pools.values()):
            stratum = min((x for x in pools if pools[x]), key=lambda x: drawn[x] / sizes[x])
            draws.append((stratum, pools[stratum].pop()))
            drawn[stratum] += 1
        new = samples.add_stratum(db, variable, newcomers) if drawn[None] else 0
        samples.add_draws(db, variable, ((stratum or new, passage) for stratum, passage in draws))


def stop(workspace: OpenWorkspace, id: int) -> None:
    """End the sample where it has been checked to. No label is touched."""
    found = workspace.result_set(id)
    with workspace.editing(id) as (db, variable):
        sample = read_contents(db, id, found).sample
        last = {x.stratum: x.turn for x in sample.reached.values() if x.passage in sample.answers}
        # A draw that the topic no longer has stays if it was answered, since it may come back.
        present, every = set(sample.drawn), samples.read_draws(db, variable)
        rest = [
            draw.turn
            for draw in every
            if draw.turn > last.get(draw.stratum, 0)
            and (draw.passage in present or draw.offered is None)
        ]
        samples.remove_draws(db, variable, rest)


def write_blind_sheet(path: StrPath, contents: Contents) -> None:
    """The passages still to be checked, or all for a second reader, with no answer in sight."""
    sample = contents.sample
    if not sample.drawn:
        raise Error("No sample has been drawn yet. Draw one first.")
    shared = {"label": "", "choices": choices(contents.codebook.labels)}
    shared |= {"variable": contents.variable} if contents.variable else {}
    with writing(path, ["id", "text", *shared]) as write:
        for passage in filter(None, map(contents.passage, sample.due or sample.drawn)):
            write({"id": passage.id, "text": passage.text} | shared)
