from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from catalog.commands import SiteCommand
from ingest.advice.asking import advised, site_adviser
from ingest.drafts.unaided import suggest_mapping
from ingest.importing import NamedFile
from ingest.reports.writing import write_report


class Command(SiteCommand):
    help = "Writes a first mapping of a document's tables, to check and then give to import_report. Stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the document")
        parser.add_argument("--table", action="append", default=[], help="a table's label or number; repeatable")
        parser.add_argument("--model", default="", help="the model, where the document names none")
        parser.add_argument("--encoding", default="", help="the document's encoding, in place of a guess")
        parser.add_argument("--advise", action="store_true", help="send it to the site's adviser, and follow that")
        parser.add_argument("--output", "-o", type=Path, help="the file to write, in place of standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        mapping = suggest_mapping(
            NamedFile.read(options["file"]),
            options["table"],
            whole={"model": options["model"]} if options["model"] else {},
            encoding=options["encoding"],
            warn=lambda warning: self.stderr.write(warning, str),
            advise=partial(advised, ask=site_adviser()) if options["advise"] else None,
        )
        if options["output"]:
            options["output"].write_text(write_report(mapping), encoding="utf-8")
        else:
            self.stdout.write(write_report(mapping), ending="")
