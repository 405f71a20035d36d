import pytest

from catalog.identity.registry import KnownModel
from ingest.readers import read_document
from ingest.suggesting.citing import propose_citation
from ingest.suggesting.vocabulary import Vocabulary
from ingest.tables import Passage, Reading
from tests.suggesting import registry_of

KNOWN = Vocabulary(registry_of([KnownModel("a", "Acme-1-7B", organisation="Acme Lab")], {"Acme Lab": ["acme"]}))
TABLE = "\n\n|Model|Quiz|\n|-|-|\n|A-7B|10|\n\n"


def cited(text, address=""):
    return propose_citation(read_document((text + TABLE).encode(), "a.md"), text, "a.md", address, KNOWN)


def test_a_card_is_cited_by_its_links_news_and_bibtex():
    text = (
        "# Birch-2\n[Code](https://github.com/acme/Birch-2), built on https://github.com/other/kit\n\n"
        "- [2025/03/04] Out.\n- [2025/01/09] Soon.\n\n"
        "```\n@misc{x, title={Other}, author={No One}}\n@misc{b, title={Birch-2 Report}, author={Birch Team}}\n```"
    )
    assert cited(text) == {
        "title": "Birch-2",
        "organisation": "Acme Lab",
        "authors": "Birch Team",
        "published": "2025-03-04",
        "url": "https://github.com/acme/Birch-2",
    }


def test_front_matter_wins():
    text = '---\ntitle: "Hello Birch"\ndate: 2024-06-07T00:00:00+08:00\nauthor: Birch Team\n---\n# Introduction'
    assert cited(text) == {"title": "Hello Birch", "authors": "Birch Team", "published": "2024-06-07"}


@pytest.mark.parametrize("heading", ["Note of deprecation", "⚠️ This repository has moved", "1. Introduction"])
def test_a_notice_is_no_title(heading):
    assert cited(f"# {heading}\nAcme-2 is a model. Acme-2 is small.") == {"title": "Acme-2", "organisation": "Acme Lab"}


@pytest.mark.parametrize(
    ("address", "organisation"),
    [("", None), ("https://huggingface.co/clinic/Acme-1-7B-Doctor/raw/main/README.md", "clinic")],
)
def test_the_card_of_a_fine_tune_is_not_by_the_maker_of_its_base(address, organisation):
    text = "# Acme-1-7B-Doctor\nTuned from https://huggingface.co/acme/Acme-1-7B."
    assert cited(text, address).get("organisation") == organisation


def test_a_paper_is_cited_by_its_byline_and_stamp():
    reading = Reading(
        [],
        [Passage("arXiv:2505.01234v2 [cs.CL] 14 May 2025", 1)],
        "On Riddles",
        byline=["Ann Alder¹, Bo Birch²*", "¹Acme Lab, ²Elm University"],
    )
    assert propose_citation(reading, "", "a.pdf", "", KNOWN) == {
        "title": "On Riddles",
        "organisation": "Acme Lab",
        "authors": "Ann Alder\nBo Birch",
        "published": "2025-05-14",
        "url": "https://arxiv.org/abs/2505.01234v2",
    }


@pytest.mark.parametrize(("model", "title"), [("Birch", "Birch"), ("Elm-7B", None)])
def test_a_linked_tool_is_not_the_title_of_a_card_that_has_none(model, title):
    text = (
        "Birch runs in runner.cpp.\n\nSee https://github.com/tools/runner.cpp, https://github.com/tools/runner.cpp and "
        f"https://github.com/acme/Birch\n\n|Model|Quiz|\n|-|-|\n|{model}|10|"
    )
    assert cited(text).get("title") == title


def test_a_byline_under_the_title_gives_the_authors_and_the_date_and_a_sentence_does_not():
    assert cited("# Birch\n\nFirst Writer and Second Writer, Birch University. 12 March 2025.") == {
        "title": "Birch",
        "authors": "First Writer\nSecond Writer",
        "published": "2025-03-12",
    }
    assert cited("# Birch\n\nBirch Small and Birch Large, two models. They are out.") == {"title": "Birch"}


def test_a_latex_source_is_cited_by_its_author_and_date():
    text = r"\title{Birch}\author{First Writer \and Second Writer \\ Birch University}\date{June 2024}\begin{document}"
    reading = read_document(rf"{text}\begin{{tabular}}{{ll}}Model & Quiz \\ A & 1\end{{tabular}}".encode(), "a.tex")
    assert propose_citation(reading, "", "a.tex", "", KNOWN) == {
        "title": "Birch",
        "authors": "First Writer\nSecond Writer",
        "published": "2024-06",
    }


def test_the_card_of_one_size_is_cited_by_its_familys_entry():
    entry = "@misc{b, title={Birch: A Tree}, author={Birch Team}, url={https://example.org/birch}}"
    found = cited(f"# Birch-12B\n\n```\n{entry}\n```")
    assert (found["authors"], found["url"]) == ("Birch Team", "https://example.org/birch")
