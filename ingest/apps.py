from django.apps import AppConfig

from jobs.kinds import GENERATING, READING, Kind, register

MAY_IMPORT = "ingest.add_import"
READ_DOCUMENT, CHECK_SOURCE, ADVISE = "read-document", "check-source", "advise-on-draft"


class IngestConfig(AppConfig):
    name = "ingest"
    verbose_name = "Imports"

    def ready(self) -> None:
        from ingest.following.scheduling import queue_due_checks
        from jobs.sweeper import sweeping

        sweeping.connect(queue_due_checks)
        checker = "ingest.following.checking.check_in_job"
        register(Kind(CHECK_SOURCE, "Checking a followed source", checker, READING, MAY_IMPORT))
        register(Kind(READ_DOCUMENT, "Reading a document", "ingest.drafts.reading.read_in_job", READING, MAY_IMPORT))
        adviser = "ingest.advice.drafts.advise_in_job"
        register(Kind(ADVISE, "Asking the adviser", adviser, GENERATING, MAY_IMPORT, time_limit=3600))
