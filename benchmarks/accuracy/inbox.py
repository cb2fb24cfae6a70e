"""Replies in a chat, what counts as a question, questions asked before, and the daily round."""

import json
import time
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import seeklib
from benchmarks.accuracy.bench import Bench, read_labels
from benchmarks.tables import print_table
from seeklib.community.inbox import question_states, recent_days, worth_answering
from seeklib.evaluation.setup import time_split
from seeklib.history.chat import infer_replies, with_replies
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE
from seeklib.routing.wait import WaitModel, first_waits
from seeklib.text.meaning import VectorIndex


def replies(bench: Bench) -> None:
    """Inferred links on the Ubuntu logs: as they are, and written as in a workplace chat at a twentieth of the pace."""
    folder = bench.data / "ubuntu"
    posts = pd.read_parquet(folder / "posts.parquet")
    names = posts.text.str.extract(r"^([^\s:,]+)[:,]", expand=False)
    start = posts.created_at.min()
    slower = posts.assign(
        text=posts.text.mask(
            names.isin(posts.author_id), posts.text.str.replace(r"^([^\s:,]+)[:,]", r"@\1", regex=True)
        ),
        created_at=start + 20 * (posts.created_at - start),
    )
    rows = []
    for name, table in (("as logged", posts), ("@names, slower", slower)):
        corpus = seeklib.Corpus(table)
        with_replies(corpus, infer_replies(corpus)).save(bench.scratch / name)
        for part in ("dev", "test"):
            scores = json.loads(bench.score("replies", folder, bench.scratch / name, part))
            rows.append({"Logs": name, "Part": part, **scores})
    print_table(pd.DataFrame(rows))


def questions(bench: Bench) -> None:
    """How many of a mailing list's questions (label 1) and announcements (label 0) count as questions."""
    exports = bench.data.parent / "exports"
    posts = seeklib.load(exports / "r-sig-geo.zip").posts
    labelled = read_labels(exports / "r-sig-geo-questions.csv").merge(posts, left_on="id", right_on="post_id")
    print_table(labelled.groupby("label").is_question.agg(posts="size", kept="sum").reset_index())


def similar(bench: Bench) -> None:
    """`seeklib similar` on titles marked as duplicates."""
    rows = []
    for name, options in (("words", []), ("meaning", ["--meaning"])):
        seconds = bench.command("similar", bench.data / "titles", "--since", "2000-01-01", *options)
        scores = json.loads(bench.score("similar", bench.data / "titles", bench.scratch / "out.csv"))
        rows.append({"Match by": name, **scores, "seconds": round(seconds)})
    print_table(pd.DataFrame(rows))


def lookup(bench: Bench) -> None:
    """One lookup among a million synthetic vectors, in groups of 20, beside an exact float32 search."""
    random = np.random.default_rng(0)
    vectors = np.tile(random.standard_normal((50_000, 384), np.float32), (20, 1))
    for block in np.split(vectors, 20):
        block += 0.8 * random.standard_normal(block.shape, np.float32)
        block /= np.linalg.norm(block, axis=1, keepdims=True)
    index = VectorIndex(vectors.astype(np.float16))
    searches = {
        "exact": lambda vector: np.argpartition(vectors @ vector, -10)[-10:],
        "seeklib": lambda vector: index.nearest(vector, len(vectors), 10)[0],
    }
    found = {}
    rows = []
    for name, search in searches.items():
        start = time.process_time()
        found[name] = [search(vector) for vector in vectors[:20]]
        milliseconds = round(1_000 * (time.process_time() - start) / 20)
        recall = np.mean([np.isin(*both) for both in zip(found["exact"], found[name], strict=True)])
        rows.append({"Search": name, "CPU ms": milliseconds, "recall@10": recall})
    print_table(pd.DataFrame(rows))


def chance(bench: Bench) -> None:
    """The chance of an answer within a day after the split. A typed question is a post's first line, alone."""
    rows = []
    for name in ("urho3d", "lean"):
        history = seeklib.load(bench.data / name).derived(History)
        start = time_split(history)[0].timestamp()
        model = WaitModel(history.corpus, start)
        asked = history.questions_between(start, history.now - DAY)
        answered = pd.Series(first_waits(history, asked) <= DAY / MINUTE)
        lines = history.posts.text.take(asked).str.strip().str.split("\n").str[0].str[:120].replace("", "?")
        typed = [replace(history.new_question(line), at=history.times[row]) for row, line in lines.items()]
        forecasts = {
            "posted": model.predict([history.question(row) for row in asked]).p_answer_24h,
            "typed": model.predict(typed, typed=True).p_answer_24h,
            "rate before the split": model.usual(len(asked)).p_answer_24h,
        }
        for kind, forecast in forecasts.items():
            fifths = pd.qcut(forecast.rank(method="first"), 5, labels=False)
            scores = {
                "forecast": forecast.mean(),
                "answered": answered.mean(),
                "gap by fifths": (forecast - answered).groupby(fifths).mean().abs().mean(),
                "Brier": ((forecast - answered) ** 2).mean(),
            }
            rows.append({"Data": name, "Question": kind, "questions": len(asked), **pd.Series(scores).round(3)})
    print_table(pd.DataFrame(rows))


def backlog(bench: Bench) -> None:
    """Of the backlog at the split, how well each order foretells which questions someone still answered."""
    rows = []
    for name in ("urho3d", "lean", "physics"):
        history = seeklib.load(bench.data / name).derived(History)
        then = history.corpus.as_of(time_split(history)[0]).derived(History)
        states = question_states(then.corpus)
        older = states.index[(states == "open") & (then.times[states.index] < then.now - recent_days(then) * DAY)]
        answered = older.isin(history.answers.question)
        # Votes carry no time, and would give later answers away.
        worth = worth_answering(then, older).eval("worth / (1 + log1p(votes * (votes > 0)))")
        orders = {"AUC by worth": worth, "newest first": then.times[older], "oldest first": -then.times[older]}
        scores = {label: round(roc_auc_score(answered, order), 2) for label, order in orders.items()}
        rows.append({"Data": name, "backlog": len(older), "answered later": answered.sum(), **scores})
    print_table(pd.DataFrame(rows))


TABLES = (replies, questions, similar, lookup, chance, backlog)
