"""A citation for a document, from what it says of itself and from where it came."""

import re
from collections import Counter
from contextlib import suppress
from html import unescape

from catalog.dates import read_date
from catalog.identity.setups import Facts
from catalog.names import name_key
from ingest.citations import Citation, arxiv_id, arxiv_page_url, parse_bibtex
from ingest.suggesting.makers import maker_of
from ingest.suggesting.vocabulary import Vocabulary
from ingest.suggesting.words import SIZE, family_of
from ingest.tables import Reading
from inputs.addresses import is_web_address
from inputs.errors import BadInput

_READ = 300_000
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE = rf"20\d\d[-/.][01]?\d[-/.][0-3]?\d(?!\d)|[0-3]?\d {_MONTH},? 20\d\d|{_MONTH} (?:[0-3]?\d, ?)?20\d\d"
_ARXIV_STAMP = re.compile(rf"arXiv:(\d{{4}}\.\d{{4,5}}(?:v\d+)?) +\[[\w.-]*\]? *({_DATE})?")
_RELEASED = re.compile(rf"(?i)(?:release date|published(?: on)?|date)[*:\s]{{1,8}}({_DATE})")
_NEWS = re.compile(rf"(?m)^[-*+] [^\w\n]{{0,12}}({_DATE})")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---", re.DOTALL)
_META = re.compile(r"""(?i)<meta (?:name|property)=["']([\w:]+)["'] content=["']([^"<>]{1,500})["']""")
_REPOSITORY = re.compile(
    r"https?://(?:(?:raw\.)?github(?:usercontent)?\.com|huggingface\.co(?:/collections)?|hf\.co)"
    r"/(?!datasets|spaces|papers|docs|blog|user-attachments)([\w.-]+)/([\w.-]*\w)"
)
# A notice, or the heading of a first section.
_NO_TITLE = re.compile(
    r"(?i)deprecat|no longer|has (?:been )?moved|archived|^\W*(?:\d\W*)?(?:note|notice|warning|important)\b"
    r"|^\W*(?:\d\W*)?(?:introduction|overview|news|updates?|(?:table of )?contents|abstract|highlights|about|readme"
    r"|evaluations?|results|benchmarks?|model (?:information|details|summary|card|introduction))\W*$"
)
_OPENING = 12
_MODEL_NAME = re.compile(
    r"(?<![\w/-])[A-Z][A-Za-z]+(?:(?:-[A-Za-z]+\d?)* [A-Z]?\d(?:\.\d)?\b|\d[\d.]*\b|(?=-[A-Z\d]))"
    r"(?:-[A-Z\d]\w*(?:\.\d)?)*"
)
_BODY = re.compile(r"\b(?:Team|Group|Labs?|Laboratory|University|Institute|Research|Inc|AI|College|School|Authors?)\b")
_PERSON = re.compile(r"[A-Z](?:[^\W\d_]|[.'’-]){0,30}(?: [A-Z](?:[^\W\d_]|[.'’-]){0,30}){1,3}")


def propose_citation(reading: Reading, text: str, file_name: str, address: str, vocabulary: Vocabulary) -> Facts:
    """`text` is the file's own, where it is text. What nothing states is left out."""
    text = text[:_READ].replace("\r", "")
    declared, byline = _declared(text), reading.byline or _byline_in_prose(reading)
    opening = [*byline, *(p.text for p in reading.passages[:_OPENING] if p.page == 1)]
    title = declared.get("title") or ("" if _NO_TITLE.search(reading.title) else reading.title)
    title = title or _own_model(reading, text, vocabulary)
    repository = _own_repository(text, title, address, vocabulary)
    title = title or (repository[2] if repository and _REPOSITORY.match(address) else "")
    entry = _own_entry(text, title)
    is_its_page = repository and name_key(repository[2]) == name_key(title)
    cited = {
        "title": title[:500],
        "organisation": _organisation(title, repository, address, opening, vocabulary),
        "authors": declared.get("authors") or "\n".join(entry.authors) or _authors(byline, vocabulary),
        "published": _date(declared.get("date", ""), text, opening) or str(entry.year or ""),
        "url": declared.get("url") or (repository[0] if repository and is_its_page else entry.url),
    }
    stamps = _ARXIV_STAMP.findall(" ".join([*reading.byline, *(p.text for p in reading.passages if p.page == 1)]))
    for said, day in [*stamps, (file_name, "")]:
        if identifier := arxiv_id(said):
            # An id begins with the year and month.
            month = f"20{identifier[:2]}-{identifier[2:4]}" if identifier[0].isdigit() else ""
            cited |= {"url": arxiv_page_url(identifier), "published": _read(day) or month}
            break
    return {key: value for key, value in cited.items() if value}


def _declared(text: str) -> Facts:
    """In front matter, or in a page's meta elements."""
    front = _FRONT_MATTER.match(text)
    said = {k: v.strip("\"' []") for k, v in re.findall(r"(?m)^(\w+): *(\S.*)", front[1] if front else "")}
    meta = [(name.lower(), unescape(content)) for name, content in _META.findall(text)]
    said |= dict(meta)
    authors = [content for name, content in meta if name == "citation_author"] or [said.get("author", "")]
    url = said.get("og:url", "")
    return {
        "title": said.get("citation_title") or said.get("title", ""),
        "authors": "\n".join(authors),
        "date": said.get("citation_date") or said.get("article:published_time") or said.get("date", ""),
        "url": url if is_web_address(url) else "",
    }


def _byline_in_prose(reading: Reading) -> list[str]:
    """A first paragraph of people's names, and then perhaps their institution and a date: each as a line."""
    first = reading.passages[0].text if reading.passages and reading.title else ""
    pieces = [piece for piece in re.split(r"(?<!\d), |(?<=\w\w)\.(?: |$)| and ", first[:1000]) if piece]
    are_names = len(pieces) > 2 and all(map(_PERSON.fullmatch, pieces[:2]))
    return pieces if are_names and all(_BODY.search(p) or _read(p) or _PERSON.fullmatch(p) for p in pieces) else []


def _own_model(reading: Reading, text: str, vocabulary: Vocabulary) -> str:
    """In place of a title: the model that its first paragraphs name most, of those that it links."""
    headings = dict.fromkeys(passage.headings[0] for passage in reading.passages[:3] if passage.headings)
    opening = "\n".join([*headings, *(passage.text[:2000] for passage in reading.passages[:_OPENING])])
    linked = [name for name, _ in Counter(found[2] for found in _REPOSITORY.finditer(text)).most_common(50)]
    families = set(map(family_of, linked)) or vocabulary.makers.keys()
    named = [name for name, _ in Counter(_MODEL_NAME.findall(opening)).most_common() if family_of(name) in families]
    named += [name for name in linked if len(name) > 4 and name_key(name) in name_key(opening)]
    named = [name for name in named if not vocabulary.names_measure(name)]
    # Its tools and its data are linked too, but stand in no table of results.
    cells = " ".join({name_key(cell.text) for table in reading.tables[:50] for row in table.rows[:200] for cell in row})
    tabled = (name for name in named if name_key(name) in cells)
    return next(tabled, next(filter(_MODEL_NAME.fullmatch, named), ""))


def _own_repository(text: str, title: str, address: str, vocabulary: Vocabulary) -> tuple[str, str, str] | None:
    """Its address, owner and name: where the document came from, else the one it links most that has its name."""
    if found := _REPOSITORY.match(address):
        return found[0], found[1], found[2]
    links = Counter((found[0], found[1], found[2]) for found in _REPOSITORY.finditer(text))
    words = set(re.findall(r"[^\W\d_]{2,}", title.casefold()))
    # A fine-tune's card links its base, whose name is the beginning of its own.
    named = name_key(title.split()[0]) if title else ""
    is_base = {
        link
        for link in links
        if named.startswith(name_key(link[2])) and named != name_key(link[2]) and SIZE.search(link[2])
    }
    own = [link for link in links if family_of(link[2]) in words and link not in is_base]
    # Others' copies and tools have its name too.
    namesakes = [link for link in own if name_key(link[2]) == name_key(title)]
    known = vocabulary.registry.organisation_by_key
    own = [link for link in namesakes or own if name_key(link[1]) in known] or namesakes or own
    owners = Counter(link[1] for link in own for _ in range(links[link]))
    return max(own, key=lambda link: (name_key(link[2]) == name_key(title), owners[link[1]], links[link]), default=None)


def _own_entry(text: str, title: str) -> Citation:
    """The BibTeX entry by which it asks to be cited."""
    name = name_key(SIZE.sub("", title.partition(":")[0]))
    for found in list(re.finditer(r"(?im)^\s*@(?:misc|article|techreport|inproceedings)\{", text))[:20]:
        with suppress(BadInput):
            entry = parse_bibtex(text[found.start() : found.start() + 30_000])
            if name and name_key(SIZE.sub("", entry.title)).startswith(name):
                return entry
    return Citation("")


def _organisation(
    title: str, repository: tuple[str, str, str] | None, address: str, opening: list[str], vocabulary: Vocabulary
) -> str:
    known = vocabulary.registry.organisation_by_key
    maker = maker_of(re.split(r"[: ]", title.removeprefix("The "))[0], vocabulary)
    if repository:
        is_its_own = _REPOSITORY.match(address) or name_key(repository[2]) == name_key(title)
        # An account may add to its owner's name: `acme-ai`.
        accounts = (repository[1], re.sub(r"(?i)[-_](?:ai|org|labs?|team|inc)$", "", repository[1]))
        owner = next((known[key] for key in map(name_key, accounts) if key in known), "")
        return (owner or (repository[1] if is_its_own else maker or repository[1]))[:200]
    host = re.match(r"https?://([\w.-]+)", address)
    labels = host[1].split(".")[:-1] if host else []
    if hosted := next((known[key] for key in map(name_key, labels) if key in known and key != "huggingface"), ""):
        return hosted
    if maker:
        return maker
    domains = (label for line in opening for host in re.findall(r"@([\w.-]+)\.\w+", line) for label in host.split("."))
    if mailed := next((known[key] for key in map(name_key, [*domains, *title.split()[:1]]) if key in known), ""):
        return mailed
    lines = (piece for line in opening if len(line) < 200 for piece in re.split(r"[,;]| Team\b", line))
    return next(
        (known[key] for line in lines if (key := name_key(re.sub(r"[^\w .-]|[¹²³⁴-⁹]", "", line))) in known), ""
    )


def _authors(byline: list[str], vocabulary: Vocabulary) -> str:
    """The lines under a paper's title, as far as they hold nothing but names of people, or else its team."""
    authors: list[str] = []
    for line in byline:
        names = [
            name for piece in re.split(r",|;| and |&|[\d*∗†‡§¶⋆♢♠♣✉⁰¹²³⁴-⁹]+|\^\S*", line) if (name := piece.strip())
        ]
        is_body = [_BODY.search(name) or name_key(name) in vocabulary.registry.organisation_by_key for name in names]
        if not authors and is_body[:1] and is_body[0] and len(names[0]) < 60:
            return names[0]
        if any(is_body) or not all(map(_PERSON.fullmatch, names)):
            break
        authors += names
    return "\n".join(authors) if authors[1:] else ""


def _date(declared: str, text: str, opening: list[str]) -> str:
    """A document with a list of news is as new as the newest."""
    lines = [line for line in opening if len(line) < 40]
    stated = [*re.findall(_DATE, " ".join([declared, *lines])), *_RELEASED.findall(" ".join([*opening, text[:20_000]]))]
    return next(filter(None, map(_read, stated)), "") or max(map(_read, _NEWS.findall(text)), default="")


def _read(date: str) -> str:
    if numbers := re.fullmatch(r"(\d{4})\D(\d+)\D(\d+)", date):
        date = f"{numbers[1]}-{numbers[2]:0>2}-{numbers[3]:0>2}"
    with suppress(BadInput, ValueError):
        return read_date(date) if date else ""
    return ""
