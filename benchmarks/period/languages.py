"""The words of the invented sites. Lists are split at `|`; {n} is a person, {p} a place and {k} a number."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """What a site says in one language. A sentence is a subject, a predicate and a tail."""

    code: str
    hours_from_utc: int
    months: str
    dates: str
    sections: str
    tags: str
    menu: str
    """The front page, the archive, the about page and the privacy page."""
    paths: str
    """The words in addresses for a page, the archive, a tag, an author, the about page and the privacy page."""
    boxes: str
    """The headings of the most-read box and of related stories, and the message for a missing page."""
    notices: str
    """The texts of the about page and the privacy page."""
    next: str
    previous: str
    older: str
    newer: str
    more: str
    subjects: str
    predicates: str
    tails: str
    sentence: str = "{subject} {predicate} {tail}."
    syllables: str = "ba|ber|dal|den|fa|gor|hal|ka|lin|lo|mar|mi|nor|ol|pe|ra|ros|sel|ta|ton|ul|ve|win|zan"


LANGUAGES = [
    Language(
        code="en",
        hours_from_utc=-5,
        months="January|February|March|April|May|June|July|August|September|October|November|December",
        dates="{month} {d}, {y}|{d} {month} {y}|{month:.3} {d}, {y}",
        sections="Local|Politics|Business|Sport|Culture",
        tags="Schools|Housing|Transport|Weather|Health|Courts|Farming|Energy",
        menu="Home|Archive|About us|Privacy policy",
        paths="page|archive|tag|author|about|privacy",
        boxes="Most read|Related stories|Page not found",
        notices="We are an independent newspaper, and have reported on the region since 2009. Our readers and "
        "advertisers pay for our work. You can write to our editors at any time."
        "|We use cookies to count visits. We keep your data only for as long as the law requires, and never sell "
        "it. You may ask us to show you what we hold, or to delete it.",
        next="Next|Next ›|Next page|»",
        previous="Previous",
        older="Older stories|← Older posts|Earlier news",
        newer="Newer stories",
        more="Load more|Show more stories|More news",
        subjects="The council of {p}|Mayor {n}|A builder from {p}|Treasurer {n}|The {p} school board|Coach {n}",
        predicates="has approved {k} new homes in {p}|wants to close the {p} bridge for {k} days"
        "|will plant {k} trees along the {p} road|turned down an offer from {n}|is hiring {k} nurses for {p}"
        "|has asked {n} to review the budget|opened a library with {n}|blames {n} for the delay in {p}",
        tails="after {k} residents of {p} signed a petition|although {n} had warned that it would be too costly"
        "|as {n} told a meeting in {p}|because the old plan for {p} was {k} weeks late"
        "|while {k} families are still waiting in {p}|and {n} said that there was no other choice",
    ),
    Language(
        code="de",
        hours_from_utc=1,
        months="Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember",
        dates="{d}. {month} {y}|{d:02}.{m:02}.{y}",
        sections="Lokales|Politik|Wirtschaft|Sport|Kultur",
        tags="Schule|Wohnen|Verkehr|Wetter|Gesundheit|Justiz|Landwirtschaft|Energie",
        menu="Startseite|Archiv|Über uns|Datenschutz",
        paths="seite|archiv|thema|autor|ueber-uns|datenschutz",
        boxes="Meistgelesen|Mehr zum Thema|Seite nicht gefunden",
        notices="Wir sind eine unabhängige Zeitung und berichten seit 2009 aus der Region. Leser und Anzeigenkunden "
        "tragen unsere Arbeit. Sie können der Redaktion jederzeit schreiben."
        "|Wir zählen Besuche mit Cookies. Ihre Daten speichern wir nur so lange, wie es das Gesetz verlangt. "
        "Sie können Auskunft darüber verlangen oder sie löschen lassen.",
        next="Weiter|Nächste Seite|vor ›|»",
        previous="Zurück",
        older="Ältere Beiträge|« Ältere Artikel|Frühere Meldungen",
        newer="Neuere Beiträge",
        more="Mehr laden|Weitere Artikel anzeigen|Mehr Meldungen",
        subjects="Der Rat von {p}|Bürgermeisterin {n}|Eine Firma aus {p}|Kämmerer {n}|Das Schulamt {p}|Trainer {n}",
        predicates="genehmigt {k} neue Wohnungen in {p}|sperrt die Brücke bei {p} für {k} Tage"
        "|pflanzt {k} Bäume an der Straße nach {p}|lehnt ein Angebot von {n} ab|sucht {k} Pflegekräfte für {p}"
        "|lässt den Haushalt von {n} prüfen|eröffnet mit {n} eine Bücherei|gibt {n} die Schuld am Stillstand in {p}",
        tails="nachdem sich {k} Bürger aus {p} beschwert haben|obwohl {n} vor den Kosten gewarnt hatte"
        "|wie {n} auf einer Sitzung in {p} sagte|weil der alte Plan für {p} um {k} Wochen zu spät kam"
        "|während in {p} noch {k} Familien warten|und auch {n} sieht dazu keine andere Wahl",
        sentence="{subject} {predicate}, {tail}.",
    ),
    Language(
        code="fr",
        hours_from_utc=1,
        months="janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre",
        dates="{d} {month} {y}|le {d} {month} {y}",
        sections="Région|Politique|Économie|Sports|Culture",
        tags="Écoles|Logement|Transports|Météo|Santé|Justice|Agriculture|Énergie",
        menu="Accueil|Archives|Qui sommes-nous|Confidentialité",
        paths="page|archives|sujet|auteur|qui-sommes-nous|confidentialite",
        boxes="Les plus lus|À lire aussi|Page introuvable",
        notices="Nous sommes un journal indépendant et couvrons la région depuis 2009. Nos lecteurs et nos annonceurs "
        "financent notre travail. Vous pouvez écrire à la rédaction à tout moment."
        "|Nous comptons les visites avec des cookies. Vos données ne sont gardées que le temps prévu par la loi. "
        "Vous pouvez demander à les consulter ou à les effacer.",
        next="Suivant|Page suivante|Suivante ›|›",
        previous="Précédent",
        older="Articles plus anciens|« Articles précédents|Plus ancien",
        newer="Articles plus récents",
        more="Voir plus|Charger plus d’articles|Afficher la suite",
        subjects="Le conseil de {p}|La maire {n}|Une entreprise de {p}|Le trésorier {n}|Le lycée de {p}|Le préfet {n}",
        predicates="autorise {k} logements à {p}|ferme le pont de {p} pendant {k} jours"
        "|va planter {k} arbres sur la route de {p}|refuse une offre de {n}|recrute {k} soignants pour {p}"
        "|demande à {n} de revoir le budget|ouvre une bibliothèque avec {n}|reproche à {n} le retard pris à {p}",
        tails="après une pétition de {k} habitants de {p}|bien que {n} ait mis en garde contre le coût"
        "|comme le disait {n} lors d’une réunion à {p}|parce que le plan de {p} avait {k} semaines de retard"
        "|alors que {k} familles attendent encore à {p}|et {n} ne voit pas d’autre solution",
    ),
    Language(
        code="es",
        hours_from_utc=-3,
        months="enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
        dates="{d} de {month} de {y}|{d} {month}, {y}|{d:02}/{m:02}/{y}",
        sections="Ciudad|Política|Economía|Deportes|Cultura",
        tags="Educación|Vivienda|Transporte|Clima|Salud|Tribunales|Campo|Energía",
        menu="Portada|Hemeroteca|Quiénes somos|Privacidad",
        paths="pagina|hemeroteca|etiqueta|autor|quienes-somos|privacidad",
        boxes="Lo más leído|Noticias relacionadas|Página no encontrada",
        notices="Somos un diario independiente e informamos sobre la región desde 2009. Lectores y anunciantes "
        "sostienen nuestro trabajo. Puede escribir a la redacción cuando quiera."
        "|Usamos cookies para contar las visitas. Guardamos sus datos solo el tiempo que exige la ley. "
        "Puede pedirnos que se los mostremos o que los borremos.",
        next="Siguiente|Página siguiente|Siguiente »|>",
        previous="Anterior",
        older="Entradas antiguas|Noticias anteriores|« Más antiguas",
        newer="Noticias más recientes",
        more="Cargar más|Ver más noticias|Mostrar más",
        subjects="El concejo de {p}|La alcaldesa {n}|Una empresa de {p}|El tesorero {n}|La escuela de {p}|El juez {n}",
        predicates="aprueba {k} viviendas en {p}|cierra el puente de {p} por {k} días"
        "|plantará {k} árboles en la ruta a {p}|rechaza una oferta de {n}|busca {k} enfermeros para {p}"
        "|pide a {n} que revise el presupuesto|abre una biblioteca con {n}|culpa a {n} de la demora en {p}",
        tails="tras el reclamo de {k} vecinos de {p}|aunque {n} había advertido sobre el costo"
        "|según dijo {n} en una reunión en {p}|porque el plan para {p} llevaba {k} semanas de atraso"
        "|mientras {k} familias siguen esperando en {p}|y {n} no ve que haya otra salida",
    ),
    Language(
        code="ru",
        hours_from_utc=3,
        months="января|февраля|марта|апреля|мая|июня|июля|августа|сентября|октября|ноября|декабря",
        dates="{d} {month} {y}|{d:02}.{m:02}.{y}|{d} {month} {y} г.",
        sections="Город|Политика|Экономика|Спорт|Культура",
        tags="Школы|Жильё|Транспорт|Погода|Здоровье|Суды|Село|Энергетика",
        menu="Главная|Архив|О редакции|Конфиденциальность",
        paths="page|arhiv|tags|authors|o-redakcii|privacy",
        boxes="Самое читаемое|Читайте также|Страница не найдена",
        notices="Мы независимая газета и пишем о регионе с 2009 года. Нашу работу оплачивают читатели и "
        "рекламодатели. Вы можете написать в редакцию в любое время."
        "|Мы используем cookie для подсчёта посещений и храним ваши данные не дольше, чем требует закон. "
        "Вы можете запросить их или попросить нас удалить их.",
        next="Далее|Следующая|След.|→",
        previous="Назад",
        older="Более ранние новости|Предыдущие записи|Раньше",
        newer="Более свежие новости",
        more="Показать ещё|Загрузить ещё|Ещё новости",
        subjects="Совет города {p}|Мэр {n}|Компания из села {p}|Казначей {n}|Школа посёлка {p}|Депутат {n}",
        predicates="строит {k} квартир в районе {p}|закроет мост у села {p} на {k} дней"
        "|посадит {k} деревьев по дороге в {p}|не примет план для города {p}|ищет {k} врачей для района {p}"
        "|проверит бюджет округа {p}|откроет библиотеку на {k} мест|объясняет задержку работ в селе {p}",
        tails="после того как {k} жителей села {p} подали жалобу|хотя {n} и считает это слишком дорогим"
        "|как сообщает {n} из города {p}|потому что план для района {p} опоздал на {k} недель"
        "|пока {k} семей всё ещё ждут в селе {p}|и {n} не видит для этого другого пути",
        sentence="{subject} {predicate}, {tail}.",
        syllables="ба|бер|вол|го|да|за|ки|лин|ло|мар|ми|нов|ол|пе|ра|рос|сел|та|ту|ха|че|ша|юр|як",
    ),
    Language(
        code="ja",
        hours_from_utc=9,
        months="1月|2月|3月|4月|5月|6月|7月|8月|9月|10月|11月|12月",
        dates="{y}年{m}月{d}日|{y}/{m:02}/{d:02}|{y}.{m:02}.{d:02}",
        sections="地域|政治|経済|スポーツ|文化",
        tags="教育|住宅|交通|天気|医療|裁判|農業|電力",
        menu="トップ|過去の記事|会社概要|個人情報について",
        paths="page|backnumber|tag|writer|company|privacy",
        boxes="アクセスランキング|関連記事|ページが見つかりません",
        notices="当社は2009年から地域の話題を伝えている独立した新聞社です。 "
        "編集部へのご意見はいつでもお寄せください。"
        "|当サイトは訪問数の計測にクッキーを使用します。 "
        "お客様の情報は法令で定められた期間に限って保管します。",
        next="次へ|次のページ|次へ ＞|›",
        previous="前へ",
        older="古い記事|以前の記事へ|過去の投稿",
        newer="新しい記事",
        more="もっと見る|さらに読み込む|さらに表示",
        subjects="{p}市議会は|{n}市長は|{p}町の建設会社は|会計責任者の{n}氏は|{p}市教育委員会は|{n}知事は",
        predicates="{p}地区に住宅{k}戸を建てる|{p}橋を{k}日間閉鎖する|{p}街道に{k}本の木を植える"
        "|{n}氏の提案を退けた|{p}病院の看護師{k}人を募る|{n}氏に予算の見直しを求めた"
        "|{n}氏と図書館を開いた|{p}地区の工事の遅れを認めた",
        tails="{p}地区の住民{k}人が署名を提出したことを受けて|{n}氏が費用の増加を懸念するなかで"
        "|{p}市で開かれた{k}回目の会合のあとで|{p}町の計画が{k}週間遅れているため"
        "|{p}村で{k}世帯がなお待っていることから|{n}氏がほかに方法はないと述べたため",
        sentence="{tail}、{subject}{predicate}。",
        syllables="山|川|田|中|野|原|井|村|松|竹|石|島|高|小|大|長|北|西|森|岡|宮|沢|浜|谷",
    ),
]
