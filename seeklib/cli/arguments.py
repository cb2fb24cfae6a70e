"""The commands and their options. Each names the function in this package that runs it, as `module.function`."""

import argparse
from pathlib import Path
from typing import Any

from seeklib import __version__

TASKS = ("routing", "timely", "foci", "experts", "wait", "advocates", "rhetorical")
_TABLE = "a .csv or .xlsx file"
_ROUTERS = "blend (default), timely, foci, experts or a baseline"
_CLASSIFIERS = "blend (default), paper or a baseline"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "seeklib",
        description="Which questions are real, who will answer them and how soon, and who advocates for a campaign.",
    )
    top.add_argument("--version", action="version", version=f"seeklib {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for add in (_data_commands, _browsing_commands, _question_commands, _campaign_commands, _result_commands):
        add(commands)
    return top


def _data_commands(commands: Any) -> None:
    app = _command(commands, "data.app", "Open the dashboard.", data="*")
    app.add_argument("--port", type=_whole_number)
    app.add_argument("--no-browser", action="store_true")
    inspect = _command(commands, "data.inspect", "Show what was read, mended and skipped.")
    inspect.add_argument("--json", action="store_true")
    _output(_command(commands, "data.convert", "Write the data as Parquet tables."), "a folder")
    _command(commands, "data.add", "Add an export to a stored community, creating it if need be.", to_community=True)


def _browsing_commands(commands: Any) -> None:
    search = _command(commands, "browsing.search", "List every post that matches, in full.")
    search.add_argument("query", metavar="QUERY", help='words that must all occur; "two words" is a phrase')
    search.add_argument("--author", metavar="ID", help="the author's id or name")
    search.add_argument("--tag")
    search.add_argument("--kind", choices=("post", "reply", "repost", "question"))
    trends = _command(commands, "browsing.trends", "Count questions, answers, waits and people for each period.")
    trends.add_argument("--by", choices=("day", "week", "month", "quarter", "year"), help="default: month")
    people = _command(commands, "browsing.people", "List every person with their recent load and standing.")
    for command in (search, trends, people):
        command.add_argument("--channel")
        command.add_argument("--since", metavar="TIME")
        command.add_argument("--until", metavar="TIME", help="a day without a time counts to its end")
        _output(command, required=False)


def _question_commands(commands: Any) -> None:
    ask = _command(commands, "modelling.ask", "Say whom to ask now, and why.")
    ask.add_argument("question")
    ask.add_argument("--asker", metavar="ID", help="the asker's id or name")
    ask.add_argument("--tags", default="", help="the question's tags, separated by spaces")
    ask.add_argument("--top", type=_whole_number, default=10)
    _method(ask, _ROUTERS)

    route = _command(
        commands, "modelling.route", "Rank people for each question from a time on, knowing only what came before it."
    )
    route.add_argument("--since", required=True, metavar="TIME", dest="start")
    route.add_argument("--top", type=_whole_number, default=100)
    _output(route)
    _method(route, _ROUTERS)
    _scheduler(route)

    inbox = _command(commands, "modelling.inbox", "List open questions with responders, spreading the load.")
    inbox.add_argument("--days", type=_whole_number, help="how far back is recent (default 14, more if it is quiet)")
    inbox.add_argument("--backlog", action="store_true", help="list the older questions instead")
    inbox.add_argument("--cap", type=_whole_number, help="for each person (default: the Inbox's, or 5; 0 for no cap)")
    _output(inbox)
    _method(inbox, _ROUTERS)
    _labels(inbox, "rhetorical questions")

    similar = _command(commands, "similar.similar", "List the ten earlier questions most like each from a time on.")
    similar.add_argument("--since", required=True, metavar="TIME", dest="start")
    _output(similar)
    for command in (ask, route, inbox, similar):
        _meaning(command)
    for command in (ask, inbox):
        command.add_argument("--refit", action="store_true", help="learn anew, though an earlier model would serve")

    rhetorical = _command(commands, "modelling.rhetorical", "Score every question as rhetorical.")
    rhetorical.add_argument("--hashtags", metavar="TAGS", help="hashtags that label a question as rhetorical")
    _output(rhetorical)
    _method(rhetorical, _CLASSIFIERS)
    _labels(rhetorical, "questions")


def _campaign_commands(commands: Any) -> None:
    campaigns = _command(commands, "campaigns.campaigns", "Find campaigns and camps, with no labels.")
    campaigns.add_argument("--camps", type=Path, metavar="FILE", help="also write each account's camp")
    _output(campaigns)

    coordination = _command(commands, "campaigns.coordination", "Find accounts that act together beyond chance.")
    coordination.add_argument("--window", type=_whole_number, metavar="SECONDS", help="how close counts as together")
    coordination.add_argument("--pairs", type=Path, metavar="FILE", help="also write the links between accounts")
    _output(coordination, "a .csv, .xlsx or .gexf file")

    advocates = _command(commands, "modelling.advocates", "Score every account as a campaign advocate.")
    advocates.add_argument("--words", type=Path, metavar="FILE", help="a LIWC .dic, or lines of word,category")
    _output(advocates)
    _method(advocates, _CLASSIFIERS)
    _labels(advocates, "accounts")
    _campaign(advocates)


def _result_commands(commands: Any) -> None:
    evaluate = _command(commands, "modelling.evaluate", "Compare methods with their baselines on this data.")
    evaluate.add_argument("--task", choices=TASKS, required=True)
    evaluate.add_argument("--questions", type=_whole_number, default=1_000, help="test on at most this many")
    _output(evaluate, required=False)
    _method(evaluate, "only these, separated by commas")
    _labels(evaluate, "the task's items")
    _meaning(evaluate)

    report = _command(commands, "modelling.report", "Write a report for people who do not code.")
    report.add_argument("--real-names", action="store_true", help="name people, and quote and link their posts")
    report.add_argument("--key", type=Path, metavar="FILE", help="also write the key to the pseudonyms")
    _output(report, "an .html file")
    _seed(report)
    _labels(report, "advocates")
    for command in (evaluate, report):
        _campaign(command)
        _scheduler(command)


def _command(
    commands: Any, run: str, summary: str, data: str = "+", to_community: bool = False
) -> argparse.ArgumentParser:
    command = commands.add_parser(run.split(".")[1], help=summary, description=summary)
    command.set_defaults(run=run)
    if to_community:
        command.add_argument("name", metavar="NAME", help="from then on, it serves as DATA")
    command.add_argument(
        "data", metavar="DATA", nargs=data, help="files, folders or archives; a stored community; or 'sample'"
    )
    if not run.startswith("data."):
        command.add_argument("--decisions-of", metavar="NAME", help="apply this stored community's decisions to DATA")
    reading = command.add_argument_group("reading the data")
    reading.add_argument(
        "--map",
        type=_correction,
        action="append",
        default=[],
        metavar="FIELD=COLUMN",
        help="correct a guessed column; it is remembered",
    )
    reading.add_argument("--encoding", help="if not UTF-8, UTF-16 or Windows-1252")
    reading.add_argument("--date-order", choices=("day-first", "month-first"), help="for dates such as 01/02/2024")
    reading.add_argument(
        "--header-row", type=_whole_number, metavar="N", help="the row with the columns' names, from 1"
    )
    reading.add_argument("--private-messages", action="store_true", help="read Slack's direct messages too")
    reading.add_argument(
        "--infer-replies",
        action=argparse.BooleanOptionalAction,
        help="in a chat, find the replies given outside threads (default: the Inbox's switch, or on)",
    )
    reading.add_argument("--as-of", metavar="TIME", help="take this as now, and leave out later posts")
    return command


def _output(command: argparse.ArgumentParser, what: str = _TABLE, required: bool = True) -> None:
    command.add_argument("--out", type=Path, required=required, metavar="PATH", help=what)


def _method(command: argparse.ArgumentParser, methods: str) -> None:
    command.add_argument("--method", metavar="M", help=methods)
    command.add_argument("--alpha", type=float, help="the method's α")
    command.add_argument("--beta", type=float, help="the method's β")
    _seed(command)


def _seed(command: argparse.ArgumentParser) -> None:
    command.add_argument("--seed", type=_whole_number, help="for the method's random choices (default 0)")


def _meaning(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--meaning",
        action=argparse.BooleanOptionalAction,
        help="match by meaning; fetches a sentence model once, and a stored community remembers the choice",
    )
    command.add_argument("--model", metavar="NAME", help="another sentence model: a Hugging Face name, or a folder")


def _labels(command: argparse.ArgumentParser, items: str) -> None:
    command.add_argument("--labels", type=Path, metavar="FILE", help=f"id and label of {items}; used alone")


def _campaign(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--campaign",
        metavar="TERMS",
        help="compare the accounts that used these hashtags or words (default: the Advocates page's; '' for everyone)",
    )
    command.add_argument("--since", metavar="DAY", help="the campaign's first day")
    command.add_argument("--until", metavar="DAY", help="the campaign's last day")


def _scheduler(command: argparse.ArgumentParser) -> None:
    command.add_argument("--scheduler", metavar="ADDRESS", help="run independent jobs on this Dask cluster")


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 up")
    return int(text)


def _correction(text: str) -> tuple[str, str]:
    if "=" not in text:
        raise argparse.ArgumentTypeError(f"'{text}' is not FIELD=COLUMN, such as author_id=user")
    field, column = text.split("=", 1)
    return field.strip(), column.strip()
