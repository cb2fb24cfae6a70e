"""Stack Exchange: Posts.xml and Users.xml of a dump, or the same columns as a table."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NoReturn
from xml.parsers import expat

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.corpus.schema import as_names
from seeklib.readers.columns import plain
from seeklib.readers.errors import UnrecognisedError
from seeklib.readers.files import CUT_OFF, File
from seeklib.readers.html import plain_text
from seeklib.readers.rows import Record, Rows

_POST_COLUMNS = [
    "Id", "PostTypeId", "ParentId", "AcceptedAnswerId", "CreationDate", "DeletionDate", "ClosedDate", "OwnerUserId",
    "Title", "Body", "Tags", "Score",
]  # fmt: skip
# Real dumps hold control characters, which XML forbids.
_FORBIDDEN_REFERENCE = re.compile(r"&#(?:x(?:0?[0-8BCEF]|1[0-9A-F]|FFF[EF]|D[89A-F]..)|[0-8]|1[124-9]|2\d|3[01]);")
_FORBIDDEN_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_SITE = re.compile(r"(?:[a-z\d]+\.)+(?:com|net)")


def read_xml(file: File, opening: str, rows: Rows) -> None:
    """Add the posts or users of a dump."""
    site = next((found[0] for part in reversed(file.path.parts) if (found := _SITE.match(part))), None)
    # Each site numbers its own posts and users, so beside another site the ids say whose they are.
    folders = {other.path.parent for other in rows.files if other.path.name.lower() == "posts.xml"}
    prefix = f"{site or file.path.parent}/" if len(folders) > 1 else ""
    if "<users" in opening:
        for batch in _batches(file, rows):
            users = pd.DataFrame(batch, columns=["Id", "DisplayName"], dtype="str")
            people = {"person_id": prefix + users.Id, "name": users.DisplayName, "bot": users.Id == "-1"}
            rows.frames["people"].append(pd.DataFrame(people))
    elif "<posts" in opening:
        frames = (pd.DataFrame(batch, columns=_POST_COLUMNS, dtype="str") for batch in _batches(file, rows))
        with ThreadPoolExecutor(1) as helper:  # Arrow cleans one batch while the next is parsed
            batches = list(helper.map(_with_plain_body, frames))
        posts = _posts(pd.concat(batches, ignore_index=True), site)
        if prefix:
            posts = posts.assign(**{ids: prefix + posts[ids] for ids in ("post_id", "author_id", "reply_to")})
        rows.frames["posts"].append(posts)
    else:
        raise UnrecognisedError("Of XML files, only a Stack Exchange dump's Posts.xml and Users.xml are read.")
    rows.formats["Stack Exchange dump"] = None


def _batches(file: File, rows: Rows) -> Iterator[list[Record]]:
    def refuse_entities(*declaration: object) -> NoReturn:
        raise SeeklibError("It declares a DOCTYPE, which no Stack Exchange dump does. Entities are never expanded.")

    batch: list[Record] = []
    parser = expat.ParserCreate("utf-8")
    parser.StartDoctypeDeclHandler = refuse_entities
    parser.StartElementHandler = lambda tag, attributes: batch.append(attributes) if tag == "row" else None
    with file.text(rows.options.encoding, sample=2**16, notes=rows.notes) as stream:
        try:
            while block := stream.read(2**23) + stream.readline(2**23):
                parser.Parse(_FORBIDDEN_REFERENCE.sub("", block).encode().translate(None, _FORBIDDEN_BYTES))
                yield batch
                batch.clear()
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            if stream.read(1):
                raise SeeklibError(f"Its XML is damaged: {error}.") from None
            rows.notes.add(CUT_OFF, [f"{file.path.name}, line {error.lineno}"], is_loss=True)
            yield batch


def is_table(frame: pd.DataFrame) -> bool:
    """Whether a table has the columns of Posts.xml."""
    return {"id", "posttypeid", "creationdate"} <= set(map(plain, frame.columns))


def posts(frame: pd.DataFrame) -> pd.DataFrame:
    """The posts of such a table."""
    names = {plain(name): name for name in _POST_COLUMNS}
    frame = frame.rename(columns=lambda name: names.get(plain(name), name)).reindex(columns=_POST_COLUMNS)
    return _posts(_with_plain_body(frame.apply(as_names).replace("NULL", None).astype("str")), None)


def _with_plain_body(frame: pd.DataFrame) -> pd.DataFrame:
    """Questions and answers only: the other types are tag wikis and the like. One dump included deleted posts."""
    frame = frame[frame.PostTypeId.isin(["1", "2"]) & frame.DeletionDate.isna()]
    return frame.assign(Body=(frame.Title.fillna("") + "\n" + plain_text(frame.Body.fillna(""))).str.strip())


def _posts(frame: pd.DataFrame, site: str | None) -> pd.DataFrame:
    is_question = frame.PostTypeId == "1"
    accepted = frame.AcceptedAnswerId.dropna().str.removesuffix(".0")
    columns = {
        "post_id": frame.Id,
        "author_id": frame.OwnerUserId,
        "created_at": frame.CreationDate,
        "text": frame.Body,
        "reply_to": frame.ParentId,
        "kind": is_question.map({True: "post", False: "reply"}),
        "tags": frame.Tags,
        "score": frame.Score,
        "accepted": frame.Id.isin(accepted),
        "is_question": is_question,
        "closed": frame.ClosedDate.notna(),
        "url": f"https://{site}/q/" + frame.Id if site else None,
    }
    return pd.DataFrame(columns)
