"""The `seeklib` command. This file imports nothing heavy, so that --help answers at once."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from seeklib import __version__
from seeklib.base.errors import SeeklibError

TASKS = ("routing", "timely", "foci", "experts", "wait", "advocates", "rhetorical")


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 up")
    return int(text)


def _correction(text: str) -> tuple[str, str]:
    if "=" not in text:
        raise argparse.ArgumentTypeError(f"'{text}' is not FIELD=COLUMN, such as author_id=user")
    field, column = text.split("=", 1)
    return field.strip(), column.strip()


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "seeklib",
        description="Which questions are real, who will answer them and how soon, and who advocates for a campaign.",
    )
    top.add_argument("--version", action="version", version=f"seeklib {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, out: str = "", model: str = "", labels: str = "") -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.add_argument(
            "data", metavar="DATA", nargs="*" if name == "app" else "+", help="files, folders or archives, or 'sample'"
        )
        if out:
            sub.add_argument("--out", type=Path, required=name != "evaluate", metavar="PATH", help=out)
        if model:
            sub.add_argument("--method", metavar="M", help=model)
            sub.add_argument("--alpha", type=float, help="the method's α")
            sub.add_argument("--beta", type=float, help="the method's β")
        if model or name in ("inbox", "report"):
            sub.add_argument("--seed", type=_whole_number, help="for the method's random choices (default 0)")
        if labels:
            sub.add_argument(
                "--labels", type=Path, metavar="FILE", help=f"id and label of {labels}; stored labels are then not used"
            )
        if name in ("advocates", "evaluate", "report"):
            sub.add_argument(
                "--campaign",
                default="",
                metavar="TERMS",
                help="compare only accounts that used these hashtags or words",
            )
            sub.add_argument("--since", metavar="DAY", help="the campaign's first day")
            sub.add_argument("--until", metavar="DAY", help="the campaign's last day")
        if name in ("route", "evaluate", "report"):
            sub.add_argument("--scheduler", metavar="ADDRESS", help="run independent jobs on this Dask cluster")
        reading = sub.add_argument_group("reading the data")
        reading.add_argument(
            "--map",
            type=_correction,
            action="extend",
            nargs=1,
            default=[],
            metavar="FIELD=COLUMN",
            help="correct a guessed column; it is remembered",
        )
        reading.add_argument("--encoding", help="if not UTF-8, UTF-16 or Windows-1252")
        reading.add_argument("--date-order", choices=("day-first", "month-first"), help="for dates such as 01/02/2024")
        reading.add_argument("--as-of", metavar="TIME", help="take this as now, and leave out later posts")
        return sub

    table, routers = "a .csv or .xlsx file", "blend (default), timely, foci, experts or a baseline"
    classifiers = "blend (default), paper or a baseline"
    app = command("app", "Open the dashboard.")
    app.add_argument("--port", type=_whole_number)
    app.add_argument("--no-browser", action="store_true")
    command("inspect", "Show what was read, mended and skipped.").add_argument("--json", action="store_true")
    command("convert", "Write the data as Parquet tables.", out="a folder")
    ask = command("ask", "Say whom to ask now, and why.", model=routers)
    ask.add_argument("question")
    ask.add_argument("--asker", metavar="ID", help="the asker's id or name")
    ask.add_argument("--tags", default="", help="the question's tags, separated by spaces")
    ask.add_argument("--top", type=_whole_number, default=10)
    route = command(
        "route", "Rank people for each question from a time on, knowing only what came before it.", table, routers
    )
    route.add_argument("--since", required=True, metavar="TIME", dest="start")
    route.add_argument("--top", type=_whole_number, default=100)
    advocates = command("advocates", "Score every account as a campaign advocate.", table, classifiers, "accounts")
    advocates.add_argument("--words", type=Path, metavar="FILE", help="a LIWC .dic, or lines of word,category")
    rhetorical = command("rhetorical", "Score every question as rhetorical.", table, classifiers, "questions")
    rhetorical.add_argument("--hashtags", metavar="TAGS", help="hashtags that label a question as rhetorical")
    inbox = command(
        "inbox", "List open questions with responders, spreading the load.", table, routers, "rhetorical questions"
    )
    inbox.add_argument(
        "--days", type=_whole_number, help="how far back is recent (default 14, more in a quiet community)"
    )
    inbox.add_argument("--backlog", action="store_true", help="list the older questions instead")
    inbox.add_argument(
        "--cap", type=_whole_number, default=5, help="questions for each person (default 5; 0 for no cap)"
    )
    evaluate = command(
        "evaluate",
        "Compare methods with their baselines on this data.",
        table,
        "only these, separated by commas",
        "the task's items",
    )
    evaluate.add_argument("--task", choices=TASKS, required=True)
    evaluate.add_argument(
        "--questions", type=_whole_number, default=1_000, help="test on at most this many (default 1000)"
    )
    report = command("report", "Write a report for people who do not code.", "an .html file", labels="advocates")
    report.add_argument("--real-names", action="store_true", help="name people, and quote and link their posts")
    report.add_argument("--key", type=Path, metavar="FILE", help="also write the key to the pseudonyms")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    # Arrow's own allocator holds on to freed memory, which adds a tenth to the peak on large data.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    gc.set_threshold(100_000)  # at the usual 700, collecting takes a fifth of the time spent on imports
    try:
        from seeklib.cli.commands import run

        run(options)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (SeeklibError, OSError) as error:
        print(f"seeklib: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("seeklib: This data does not fit in the machine's memory.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
