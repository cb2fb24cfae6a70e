import streamlit as st

from seeklib.advocacy.discovery.found import KINDS
from seeklib.community.search import FILTERS
from seeklib.ui import navigation
from seeklib.ui.discovery import campaigns, camps, coordination, parts
from seeklib.ui.frame import frame

SECTIONS = {
    "campaigns": campaigns.section,
    "camps": camps.section,
    "coordination": coordination.section,
    "compare": campaigns.comparison,
}

with frame("Campaigns", "What is going on in the data, who sides with whom, and who acts together.") as visit:
    asked = st.query_params.to_dict()
    section = asked["section"] if asked.get("section") in SECTIONS else "campaigns"
    afresh = dict.fromkeys([*KINDS, "read", "copies", "link", "one", "other", *FILTERS])
    switch = navigation.in_address("section", section, lambda chosen: afresh | {"section": chosen})
    st.segmented_control(
        "Section", SECTIONS, format_func=str.capitalize, required=True, label_visibility="collapsed", **switch
    )
    discoveries = parts.discoveries(visit)
    if asked.get("read") in KINDS and (found := parts.chosen(discoveries.all(asked["read"]), asked["read"])):
        parts.read(visit, found)
    else:
        SECTIONS[section](visit, discoveries)
