"""A resolved month as sections: the public news, each ruler's report, and what only the GM may read."""

from collections.abc import Iterator

from engine.core.names import number, signed
from engine.core.report import Changed, Heading, Line, Note, Section
from engine.domains.month.ledger import Month
from engine.domains.planning.ordering import audience_of
from engine.domains.rules import DomainRules
from engine.domains.state import FIGURES, Domain


def changed(rules: DomainRules, domain: Domain, key: str, amount: float, why: str) -> Changed:
    """Make a change between months, and give the line that records it."""
    before = domain.amount(key)
    domain.set_amount(key, before + amount)
    return Changed(key, rules.name_of(key), before, domain.amount(key), "neutral", domain.id, why)


def _accounts(month: Month, domain: Domain) -> Iterator[Line]:
    changes = month.accounts[domain.id]
    for key in (key for key in (*FIGURES, *month.rules.resources) if key in changes):
        reasons, name, after = changes[key], month.rules.name_of(key), domain.amount(key)
        before = after - sum(reasons.values())
        if key != "gp":
            parts = ", ".join(f"{signed(n)} {why}" for why, n in reasons.items())
            why = f"from {parts}" if len(reasons) > 1 else "".join(reasons)
            yield (
                Changed(key, name, before, after, "neutral", domain.id, why)
                if before != after
                else Note(f"{name} stays at {number(after)} ({parts})")
            )
            continue
        for why, amount in reasons.items():
            yield Changed(key, name, int(before), int(before + amount), "neutral", domain.id, why)
            before += amount


def _sections(month: Month, domain: Domain) -> Iterator[Section]:
    readers, title = audience_of(domain), f"{domain.name}, month {month.number}"
    told: list[Line] = []
    secret: list[Line] = []
    sites: dict[str, list[str]] = {}
    for entry in month.entries[domain.id]:
        if entry.site and all(isinstance(line, Note) for line in entry.told):
            sites.setdefault(entry.site, []).extend(map(str, entry.told))
        elif entry.told:
            told += [Heading(entry.heading), *entry.told]
        secret += [Heading(entry.heading), *entry.secret] if entry.secret else []
    # Sorted, because the order in which things happened would hint at who did them.
    if news := sorted(month.news[domain.id]):
        told += [Heading("Word reaches you"), *map(Note, news)]
    if work := [Note(" ".join(dict.fromkeys(texts)), name) for name, texts in sites.items() if texts]:
        told += [Heading("Work and trade"), *work]
    if accounts := list(_accounts(month, domain)):
        told += [Heading(f"The accounts: {number(domain.gp)} gp in hand"), *accounts]
    if told:
        yield Section(title, "", told, "neutral", readers)
    if month.confided[domain.id]:
        secret += [Heading("Also"), *month.confided[domain.id]]
    if secret:
        yield Section(f"Behind the screen: {title}", "", secret, "neutral", "gm")


def write(month: Month) -> None:
    report = month.turn.report
    month.sort_news()
    news: list[Line] = [Note(text) for text in dict.fromkeys(month.public)]
    quiet = "" if news else "Nothing happened that the whole land could see."
    report.sections.append(Section(f"The news of month {month.number}", quiet, news, "neutral"))
    for domain in month.domains:
        report.sections += _sections(month, domain)
    report.show_board = True
