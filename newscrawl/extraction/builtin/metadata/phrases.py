"""The words with which pages introduce dates and authors, in the major languages. All match lower-case text."""

import re

PUBLISHED = re.compile(
    "publi|posted|created|released|veröffentlich|erschienen|erstellt|geschrieben|verfasst|gepost|datum|pubblic"
    "|opublikow|objavlj|vydán|julkais|udgivet|yayın|giriş|terbit|опублик|δημοσ|نشر|פורסם|प्रकाशित"
    "|发布|發布|發佈|发表|公開|配信|投稿|입력|등록|đăng"
)
FIRST_PUBLISHED = re.compile(
    r"(?:^\W*|(?:article|story|post|piece) (?:was )?)(?:originally|first) (?:published|posted)"
    r"|^erst(?:mals )?veröffentlich"
)
"""Said of the article itself, and not of a book that it mentions."""
MODIFIED = re.compile(
    "updat|modifi|edited|revis|reviewed|aktuali|geändert|änderung|bearbeitet|\\bstand\\b|mise? à jour|actuali|atualiz"
    "|aggiorna|bijgewerkt|gewijzigd|uppdater|oppdater|opdater|päivit|frissít|güncelle|diperbarui|обновл|оновл"
    "|ενημ[εέ]ρ|تحديث|עודכן|अपडेट|更新|수정|cập nhật"
)
JOINED = re.compile("joined|registered|member since|registriert|mitglied seit|dabei seit|inscrit|registrado|iscritto")
BYLINE = (
    "(?:texte?|words|story) (?:&|and|und|et) (?:fotos?|photos?|bilder)|"
    "by|von|par|por|di|door|av|af|od|przez|oleh|από|автор|авторы|текст|بقلم|מאת|text|texte|texto|tekst|words|escribe|authors?"
    "|autor(?:in|en|innen|a|es)?|auteure?s?|autore|redactor|penulis|reporter|yazar|szerző|作者|记者|記者|撰文|文"
)
"""Each stands directly before a name."""
NOT_WRITING = re.compile(
    "photo|foto|image|bild|picture|illustr|video|graphi|grafik|©|powered|design|theme|hosted|sponsor|presented"
    "|edited|editing|review|checked|translat|übersetz|updated by|摄|编辑|編輯"
)
EDITED_BY = re.compile(r"(?:^\W*(?:editor|penyunting|(?:责任)?编辑|(?:責任)?編輯) ?[:：]|(?<!and )(?<!& )edited by) ?$")
"""Stands directly before the name of an editor."""
CONJUNCTIONS = "and|und|et|och|og|en|y|e|i|a|ve|ja|és|dan|и|та|και|with|mit|avec|con"
ROLES = (
    "editors?|writers?|reporters?|correspondents?|columnist|contributor|journaliste?|(?:chef)?redakteur(?:in)?"
    "|korrespondent(?:in)?|periodista|corresponsal|professor|director|manager|founder|ceo|analyst|producer|specialist"
    "|expert|author|autor(?:in)?|attorney|dietitian|ph\\.?d|m\\.d|mba|msc|mph|dvm|cfp|cpa|rdn|(?<!^)(?:md|ms|rd|rn)"
)
"""Job titles and degrees."""
NOT_A_NAME = re.compile(
    # Whole texts that stand where a name is expected.
    "^(?:admin|administrator|webmaster|authors?|autor(?:in)?|innen|auteur|by|von|unknown|anonymous|none|null|undefined"
    "|fotos?|photos?|user|name|home|blog|about|contact|more|written|on|am|in|vom|stand|md|ms|rd|rn"
    "|mon|tue|wed|thu|fri|sat|(?:mon|tues|wednes|thurs|fri|satur|sun)day)$"
    # Words of buttons, labels and software credits.
    "|\\b(?:share|teilen|follow|subscribe|e-?mail|comments?|kommentare?|reply|antworten|tags|articles?|artikel"
    "|published|updated|posted|modified|min read|veröffentlicht|aktualisiert|uppdaterad|publicado|publié"
    "|twitter|facebook|linkedin|instagram|whatsapp|disqus|wordpress|drupal|pixabay|shutterstock|getty)\\b"
    "|報導$|报道$|®$"
)
