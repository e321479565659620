"""Knows a site's pages about itself, and those that it shows in place of an article, such as consent walls and errors.

They have the shape of a short news item, a heading and a paragraph or two, so only their words give them away.
"""

import re
from enum import StrEnum
from urllib.parse import unquote

from newscrawl.extraction.document import Document
from newscrawl.extraction.overlap import share_of_words
from newscrawl.records import Article
from newscrawl.text import NOT_ALPHANUMERIC


class Notice(StrEnum):
    """What a site shows in place of an article, as a message names it."""

    CONSENT = "a consent page"
    ROBOT_CHECK = "a robot check"
    SIGN_IN = "a sign-in page"
    PASSWORD = "a password prompt"
    ERROR = "an error or maintenance page"
    MISSING = "a page that says the article is not there"
    SCRIPT = "an empty page that needs JavaScript"
    EMPTY = "an empty page"
    CUT = "a page that is cut short"
    FRONT_PAGE = "the front page"
    SECTION = "a section's page"
    TEASER = "a teaser"
    # Nothing of the story is left under its headline.
    REPLACED_TEXT = "a notice in place of the text"
    OTHER = "another page"


_LONGEST_NOTICE = 2000
_SHORTEST_REPORT = 600
_MOST_OF_TEXT = 0.5
_NAME_FIELD = "input[type=text i], input[type=email i], input:not([type])"
_TITLE_PARTS = re.compile(r"[|!?…()·»！。，]|[:.,](?!\d)| [-–—] ")

# The notices by which a site turns a reader away, and the words by which an error page does.
_WALLS = (Notice.CONSENT, Notice.ROBOT_CHECK, Notice.SIGN_IN, Notice.PASSWORD, Notice.TEASER)
_REFUSAL_WORDS = re.compile(
    r"\b(?:40[123]|429|451)\b|forbidden|denied|too many requests|verweigert|refusé|denegado|ad.?block|legal reasons"
    r"|in your (?:country|region|location)",
    re.IGNORECASE,
)

_ERROR_WORD = "(?:(?:error|fehler|erreur|errore|erro|ошибка|http) )?"
# Each is a whole title, or a whole part of one, so `Missing hiker not found` is none.
_TITLES = {
    Notice.MISSING: re.compile(
        rf"{_ERROR_WORD}(?:404|410|451)(?: error)?"
        r"|(?:40\d |410 )?(?:(?:page|article|story|content|file) (?:was )?)?(?:not found|no longer available)"
        r"|(?:th(?:is|at|e) )?page (?:can(?:no|['’])t be found|could not be found|does(?: no|n['’])t exist)"
        r"|(?:seite|artikel) (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada"
        r"|página não encontrada|pagina non trovata|pagina niet gevonden|nie znaleziono strony|strona nie istnieje"
        r"|sidan (?:hittades|finns) inte|sayfa bulunamadı|halaman tidak ditemukan|страница не найдена"
        r"|сторінку не знайдено|الصفحة غير موجودة|页面不存在|页面未找到|找不到(?:页面|網頁)"
        r"|ページが見つかりません(?:でした)?|페이지를 찾을 수 없습니다"
    ),
    Notice.ROBOT_CHECK: re.compile(r"just a moment|attention required|are you a (?:robot|human)"),
    Notice.CONSENT: re.compile(r"before you continue(?: to .*)?"),
    Notice.SIGN_IN: re.compile(r"(?:sign|log) ?in|anmelden"),
    Notice.ERROR: re.compile(
        rf"{_ERROR_WORD}(?:40[013]|429|50[0234])(?: error)?"
        r"|(?:40\d |50\d )?(?:(?:page|article|story|content|file) (?:was )?)?"
        r"(?:not available|unavailable|forbidden|bad gateway|service unavailable)"
        r"|error|(?:internal )?server error|something went wrong|an error (?:has )?occurred|too many requests"
        r"|access denied|(?:down for|under) maintenance|zugriff verweigert|accès refusé|acceso denegado"
    ),
}
# Each is a whole headline, or the whole last step of an address.
_SITE_PAGE = re.compile(
    r"about(?: us| me| this site)?|who we are|contacts?(?: us)?|get in touch|imprint|masthead|legal notice"
    r"|privacy (?:policy|notice|statement)|cookie policy|terms (?:of (?:use|service)|(?:and )?conditions)"
    r"|impressum|kontakt[yi]?|(?:wir )?(?:ü|ue?)ber uns|datenschutz(?:erkl(?:ä|ae?)rung)?|agb|nutzungsbedingungen"
    r"|mentions l[ée]gales|[àa] propos(?: de nous)?|qui sommes nous|nous contacter|contactez nous"
    r"|contac?to|aviso legal|qui[ée]nes somos|sobre n(?:osotros|[óo]s)|quem somos|fale conosco"
    r"|pol[íi]tica de privacidade?|chi siamo|contatti|over ons|colofon|om oss?|o n[áa]s|hakk[ıi]m[ıi]zda|k[üu]nye"
    r"|i\u0307?leti[şs]im|tentang kami|о нас|про нас|контакт[ыи]|من نحن|اتصل بنا|关于我们|關於我們|联系我们|会社概要"
    r"|お問い合わせ|회사소개"
)
_SITE_PAGE_PATH = re.compile(r"[^/]*//[^?#]*/([^/.?#]+)(?:\.\w+|/)?(?:[?#].*)?")
_PHRASES = {
    Notice.MISSING: re.compile(
        r"page (?:that )?you(?: are| were|['’]re)? (?:looking for|requested)|(?:gesuchte|angeforderte) seite"
        r"|page que vous (?:re)?cherchez|página que (?:estás? )?busca"
    ),
    Notice.ROBOT_CHECK: re.compile(r"(?:verify|confirm)\w* (?:that )?you are (?:a )?human|security of your connection"),
    Notice.SCRIPT: re.compile(r"enable javascript"),
    Notice.ERROR: re.compile(r"(?:disable|turn off) your ad.?block|not available in your (?:country|region|location)"),
}
# A wall speaks of cookies, in its own voice, and asks for consent. A report on cookies does not do all three.
_CONSENT_SIGNS = tuple(
    re.compile(words)
    for words in (
        r"cookie|çerez|ciasteczk|eväste|informasjonskaps|\bkakor\b|куки",
        r"\b(?:we use|our partners|(?:web)?site uses|wir (?:verwenden|nutzen)|unsere\w* partner|nous utilisons"
        r"|nos partenaires|u(?:tiliz|s)amos|nuestros socios|nossos parceiros|utilizziamo|nostri partner|gebruiken wij"
        r"|wij? gebruiken|we gebruiken|onze partners|vi (?:använder|bruker|bruger)|używamy|nasi partnerzy|käytämme"
        r"|kullanıyoruz|мы используем)",
        r"a[ck]?cept|accett|aceit|akzept|consen|agree|zustimm|einwillig|toestemm|akkoord|samty[ck]|godkänn|zgod|hyväks"
        r"|kabul|соглас",
    )
)


def is_site_page(article: Article, url: str) -> bool:
    """Whether this is an imprint, a contact page or the like, by its headline or its address."""
    path = _SITE_PAGE_PATH.fullmatch(unquote(url))
    names = (article.title or "", path[1] if path else "")
    is_named = [bool(_SITE_PAGE.fullmatch(NOT_ALPHANUMERIC.sub(" ", name).strip().lower())) for name in names]
    # A dated review of a film called `Contact` is an article. Blogs date every page, so there it takes both signs.
    return all(is_named) if article.date_publish else any(is_named)


def is_refusal(notice: Notice | None, article: Article) -> bool:
    """Whether a page that is shown in an article's place withholds the article, and does not merely lack it."""
    words = f"{article.title} {article.title_page} {(article.maintext or '')[:_LONGEST_NOTICE]}"
    is_error = notice in (Notice.ERROR, Notice.MISSING)
    return notice in _WALLS or article.paywalled or (is_error and bool(_REFUSAL_WORDS.search(words)))


def is_password_prompt(document: Document, article: Article) -> bool:
    """Many sites have a sign-in form on every page, so it must be most of the text, or ask for no name."""
    text = article.maintext or ""
    if len(text) > _SHORTEST_REPORT:
        return False
    return any(
        share_of_words(text, form.text) >= _MOST_OF_TEXT if text else form.select_one(_NAME_FIELD) is None
        for form in document.tree.select("form:has(input[type=password i])")
    )


def notice_by_words(article: Article) -> Notice | None:
    text = article.maintext or ""
    # A site that dates the page takes it for an article, even one with a title such as `Access denied`.
    if len(text) > _LONGEST_NOTICE or article.date_source in ("json_ld", "meta"):
        return None
    text = text.lower()
    if all(sign.search(text) for sign in _CONSENT_SIGNS):
        return Notice.CONSENT
    is_short = len(text) < _SHORTEST_REPORT
    if is_short or not (article.date_publish or article.authors):
        parts = [
            each.strip() for each in _TITLE_PARTS.split(f"{article.title or ''}|{article.title_page or ''}".lower())
        ]
        if notice := next((kind for kind, title in _TITLES.items() if any(map(title.fullmatch, parts))), None):
            return notice
    return next((kind for kind, phrase in _PHRASES.items() if is_short and phrase.search(text)), None)
