"""What the sender of an email wrote, without what they quoted and what their mailer and the list added."""

import re

# "On 3 May 2024, Ann wrote:" above a quotation, in several languages and wrapped over up to three lines. A dot stands
# for an accented letter, which archives turn into "?".
_DATED = r"(?:On|Le|El|Am|Em|Il|Op|Den|\d{4}[-./])[^\n\d]{0,30}\d.{0,200}(?:\n[^\n>].{0,200}){0,2}?"
_WROTE = r"(?:wrote|writes|a\s.crit|escribi.|escreveu|schrieb|schreef|skrev|ha scritto|[?í]rta)"
_ATTRIBUTION = re.compile(
    rf"(?m)^[ \t]*(?:{_DATED}\n?|[^\n>]{{0,200}}?)(?<!\S){_WROTE}(?: [^\n:]{{0,100}})?:[ \t]*\n(?=\s*>|\s*\Z)"
)
# The headers with which Outlook begins an unmarked copy of the earlier message.
_COPY = re.compile(
    r"(?m)^[ \t]*(?:-{2,} ?(?:Original|Urspr|Mensaje orig|Message d'orig|Mensagem orig)[^\n]*-{2,}"
    r"|\*?(?:From|Von|De|Fra|Da|Van|Od|Från|\?{2,3}|发件人) ?[:：][^\n]+\n(?:[^\n]*\n){0,2}?"
    r"[ \t]*\*?(?:Sent|Date|Gesendet|Envoy.|Enviad[oa](?: el| em)?|Sendt|Inviato|Verzonden|Skickat|\?{2,4}|发送时间)"
    r" ?[:：])"
)
_FOOTER = re.compile(
    r"(?m)^(?:_{20,}\s*\n[^\n]*mailing list|-{5,} next part -{5,}|[ \t]*\[\[alternative \w+ version deleted\]\]"
    r"|Sent from my \w+|Get Outlook for |You received this message because you are subscribed|To unsubscribe\b)"
)
_UNMARKED_QUOTE = re.compile(r"(?m)^On .{0,30}\d.{0,200}\swrote:[ \t]*$")
_SIGNATURE = re.compile(r"(?m)^-- ?$(?:\n(?![ \t]*>).*)*")  # up to the next quotation, since some sign at the top
_QUOTED = re.compile(r"(?m)^[ \t]*>.*\n?")
_ESCAPED_FROM = re.compile(r"(?m)^>(?=From )")


def own_words(body: str, is_reply: bool) -> str:
    """The body without quotations, signature and list footer.

    A thread's first message quotes nobody, so its lines that start with ">" stay: they are pasted from a console.

    >>> own_words("On 3 May 2024, Ann wrote:\\n> Which clay?\\n\\nStoneware.\\n-- \\nBob", is_reply=True)
    'Stoneware.'
    """
    body = _ESCAPED_FROM.sub("", body.replace("\r\n", "\n"))
    body = _FOOTER.split(body, maxsplit=1)[0]
    if is_reply:
        body = _COPY.split(_ATTRIBUTION.sub("", body + "\n"), maxsplit=1)[0]
        body = next((piece for piece in _UNMARKED_QUOTE.split(body) if piece.strip()), "")
    body = _SIGNATURE.sub("", body)
    if is_reply:
        body = _QUOTED.sub("", body)
    return re.sub(r"\n\s*\n", "\n\n", body).rstrip("_- \t\n").strip()
