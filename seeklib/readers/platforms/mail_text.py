"""What the sender of an email wrote, without what they quoted and what their mailer and the list added."""

import re

_ATTRIBUTION = re.compile(
    r"(?im)^[ \t]*(?:(?:On|Le|El|Am|Em|Il|Op|Den|W dniu|\d{4}[-./]) ?[^\n]*\d[^\n]*(?:\n[^\n>][^\n]*){0,2}?)?"
    r"(?:^[^\n>]{0,200}|[ \t])\b(?:wrote|writes|a\s.crit|escribi.|escreveu|schrieb|schreef|skrev|ha scritto|.?rta)"
    r"(?:\b[^\n:]{0,100})? ?:[ \t]*\n(?=\s*>|\s*\Z)"
)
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
_UNMARKED_QUOTE = re.compile(r"(?m)^On .*\d.*\swrote:[ \t]*$")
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
