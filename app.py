import streamlit as st

from seeklib.ui import jobs, pickers, show
from seeklib.ui.frame import frame
from seeklib.ui.navigation import link
from seeklib.views import overview

with frame(
    "Overview", "How active this community is, how well its questions get answered, and who carries the load."
) as visit:
    corpus = visit.corpus
    show.text(overview.description(corpus))
    figures = visit.computed(overview.figures, corpus)
    for column, (label, value) in zip(st.columns(4), figures.items(), strict=False):
        column.metric(label, value, border=True)
    with st.container(horizontal=True, gap="medium"):
        link("Inbox", "See the open questions")
        link("Route a question", "Find whom to ask")
        link("Advocates", "Look for advocates")
        link("Data", "Load your own data")

    show.view(visit.computed(overview.activity, corpus), "activity")
    if visit.history.answers.empty:
        show.notes([overview.NO_ANSWERS])
    else:
        show.side_by_side(outcomes=lambda: overview.outcomes(corpus), waits=lambda: overview.waits(corpus))
        show.side_by_side(
            answerers=lambda: overview.concentration(visit.display), replies=lambda: overview.reply_counts(corpus)
        )
        if (behind := st.expander("The latest answers of the top ten", key="top posts", on_change="rerun")).open:
            with behind:
                history, answers = visit.history, visit.history.answers
                chosen = pickers.one_person(visit, "The posts of", answers.person.value_counts().index[:10].to_numpy())
                latest = history.answered.before(chosen, history.now, 6)[::-1]
                show.table(visit.display.posts(answers.post.to_numpy()[latest], 300), "posts")
        # The next page will want the router, so it learns while this one is being read.
        analysis = visit.detached()
        jobs.start((corpus.digest, "warm up"), lambda progress: analysis.router())
