"""Times every node type, option, file format, method and command, on a small and a large input."""

import re

from bench.daemon import start_daemon
from bench.reports import Run
from bench.survey import commands, files, methods, pages, worlds
from bench.survey.table import Survey

TABLES = {
    "pages": pages.report,
    "worlds": worlds.report_nodes,
    "options": worlds.report_options,
    "files": files.report,
    "methods": methods.report,
    "commands": commands.report,
}


def report(run: Run, has_large: bool = True) -> None:
    for name, table in TABLES.items():
        if re.fullmatch(run.only.partition("/")[0] or name, name):
            with start_daemon(run) as daemon:
                table(Survey(run, daemon, has_large))
