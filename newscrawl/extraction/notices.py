"""Knows a site's pages about itself, and those that it shows in place of an article, such as consent walls and errors.

They have the shape of a short news item, a heading and a paragraph or two, so only their words give them away.
"""

import re
from urllib.parse import unquote

from newscrawl.records import Article

_LONGEST_NOTICE = 2000
_SHORTEST_REPORT = 600
_TITLE_PARTS = re.compile(r"[|!?…()·»！。，]|[:.,](?!\d)| [-–—] ")

# Each is a whole title, or a whole part of one, so `Missing hiker not found` is none.
_NOTICE_TITLE = re.compile(
    r"(?:(?:error|fehler|erreur|errore|erro|ошибка|http) )?(?:40[0134]|410|429|451|50[0234])(?: error)?"
    r"|(?:40\d |410 |50\d )?(?:(?:page|article|story|content|file) (?:was )?)?"
    r"(?:not found|not available|unavailable|no longer available|forbidden|bad gateway|service unavailable)"
    r"|(?:th(?:is|at|e) )?page (?:can(?:no|['’])t be found|could not be found|does(?: no|n['’])t exist)"
    r"|error|(?:internal )?server error|something went wrong|an error (?:has )?occurred|too many requests"
    r"|access denied|just a moment|attention required|are you a (?:robot|human)|before you continue(?: to .*)?"
    r"|(?:sign|log) ?in|(?:down for|under) maintenance"
    r"|(?:seite|artikel) (?:wurde )?nicht gefunden|zugriff verweigert|anmelden"
    r"|page (?:introuvable|non trouvée)|accès refusé|página no encontrada|acceso denegado|página não encontrada"
    r"|pagina non trovata|pagina niet gevonden|nie znaleziono strony|strona nie istnieje|sidan (?:hittades|finns) inte"
    r"|sayfa bulunamadı|halaman tidak ditemukan|страница не найдена|сторінку не знайдено|الصفحة غير موجودة"
    r"|页面不存在|页面未找到|找不到(?:页面|網頁)|ページが見つかりません(?:でした)?|페이지를 찾을 수 없습니다"
)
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
_NOT_LETTERS = re.compile(r"[\W_]+")
_APOLOGY = re.compile(
    r"page (?:that )?you(?: are| were|['’]re)? (?:looking for|requested)"
    r"|(?:verify|confirm)\w* (?:that )?you are (?:a )?human"
    r"|security of your connection|enable javascript|(?:disable|turn off) your ad.?block"
    r"|not available in your (?:country|region|location)|(?:gesuchte|angeforderte) seite|page que vous (?:re)?cherchez"
    r"|página que (?:estás? )?busca"
)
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
    is_named = [bool(_SITE_PAGE.fullmatch(_NOT_LETTERS.sub(" ", name).strip().lower())) for name in names]
    # A dated review of a film called `Contact` is an article. Blogs date every page, so there it takes both signs.
    return all(is_named) if article.date_publish else any(is_named)


def is_notice(article: Article) -> bool:
    text = article.maintext or ""
    if len(text) > _LONGEST_NOTICE:
        return False
    text = text.lower()
    # A site that dates the page takes it for an article, even one with a title such as `Access denied`.
    if article.date_source in ("json_ld", "meta"):
        return False
    if all(sign.search(text) for sign in _CONSENT_SIGNS):
        return True
    if len(text) < _SHORTEST_REPORT and _APOLOGY.search(text):
        return True
    parts = _TITLE_PARTS.split(f"{article.title or ''}|{article.title_page or ''}".lower())
    is_reported = len(text) >= _SHORTEST_REPORT and bool(article.date_publish or article.authors)
    return not is_reported and any(_NOTICE_TITLE.fullmatch(part.strip()) for part in parts)
