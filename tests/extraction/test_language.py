"""The language of an article, from its text and from what the page declares."""

import pytest

from newscrawl import from_html

TEXTS = {
    "en": "The new bridge over the harbour opened this morning, three years later than the council had promised. "
    "Engineers said that storms and a shortage of steel had held up the work.",
    "de": "Die neue Brücke über den Hafen wurde heute Morgen eröffnet, drei Jahre später als versprochen. "
    "Nach Angaben der Ingenieure haben Stürme die Arbeiten verzögert.",
    "ru": "Новый мост через гавань открылся сегодня утром, на три года позже, чем обещал городской совет. "
    "По словам инженеров, работы задержались из-за штормов и нехватки стали.",
    "uk": "Новий міст через гавань відкрився сьогодні вранці, на три роки пізніше, ніж обіцяла міська рада. "
    "За словами інженерів, роботи затрималися через шторми та брак сталі.",
    "bg": "Новият мост над пристанището беше открит тази сутрин, три години по-късно от обещаното. "
    "Според инженерите работата се е забавила заради бурите и недостига на стомана.",
    "no": "Den nye broen over havnen ble åpnet i dag tidlig, tre år senere enn kommunen hadde lovet. "
    "Ingeniørene sier at uvær og mangel på stål har forsinket arbeidet mye, og at noen av kostnadene har økt.",
    "da": "Den nye bro over havnen blev åbnet i morges, tre år senere end kommunen havde lovet. "
    "Ingeniørerne siger, at uvejr og mangel på stål har forsinket arbejdet meget, og at udgifterne er steget.",
    "id": "Jembatan baru di atas pelabuhan dibuka pagi ini, tiga tahun lebih lambat dari janji pemerintah kota. "
    "Menurut para insinyur, pekerjaan tidak bisa selesai karena badai dan kekurangan baja.",
    "hr": "Novi most preko luke otvoren je jutros, tri godine poslije roka koji je obećalo gradsko vijeće. "
    "Inženjeri su rekli da su radovi tijekom siječnja kasnili zbog nevremena.",
    "sr": "Novi most preko luke otvoren je jutros, dve godine posle roka koji je obećao predsednik opštine. "
    "Inženjeri su rekli da su radovi kasnili, jer je vreme ovde uvek loše.",
    "zh": "新的港口大桥今天上午正式通车，比市议会最初承诺的时间晚了三年。工程师表示，风暴和钢材短缺耽误了工程。",
    "ja": "港に架かる新しい橋が今朝、市議会の約束より三年遅れて開通した。嵐と鋼材の不足で工事が遅れたという。",
    "he": "הגשר החדש בנמל נפתח הבוקר, שלוש שנים אחרי המועד שהבטיחה העירייה. לדברי המהנדסים, הסערות עיכבו את העבודה.",
    "yi": "די נייע בריק איז היינט געעפנט געווארן, און דער בירגערמייסטער האט געזאגט אז די ארבעט איז געווען שווער.",
    "my": "ဆိပ်ကမ်းတံတားသစ်ကို ယနေ့နံနက်တွင် ဖွင့်လှစ်ခဲ့သည်။ မုန်တိုင်းကြောင့် လုပ်ငန်းများ နောက်ကျခဲ့သည်ဟု ဆိုသည်။",
    "dv": "ބަނދަރުގެ އާ ބްރިޖް މިއަދު ހެނދުނު ހުޅުވައިފި އެވެ. މަސައްކަތް ލަސްވީ މޫސުން ގޯސްވުމުން ކަމަށް ސަރުކާރުން ބުންޏެވެ.",
    "sd": "بندرگاهه جي نئين پل اڄ صبح کولي وئي. انجنيئرن ٻڌايو ته طوفانن جي ڪري ڪم ۾ دير ٿي ۽ خرچ ٻيڻو ٿي ويو.",
    "tg": "Пули нав имрӯз субҳ дар маркази ҷумҳурӣ кушода шуд. Ба гуфтаи онҳо, корҳои сохтмонӣ се сол давом кард.",
    "ha": "Gwamnatin jihar ta ce za ta gina sabuwar gada domin rage cunkoso a cikin birnin. "
    "Gwamnan ya bayyana haka ne a lokacin da yake ganawa da manema labarai, kuma ya ce an ware kudaden aikin.",
    "so": "Dowladda ayaa sheegtay in ay dib u furi doonto dekedda magaalada toddobaadka soo socda. "
    "Wasiirka ayaa u sheegay warbaahinta in ganacsatada iyo shacabku ay ka faa'iideysan doonaan.",
    "uz": "Shaharda yangi ko'prik foydalanishga topshirildi. Hokimlik xabariga ko'ra, qurilish uch yil davom etgan "
    "va loyiha uchun katta mablag' ajratilgan.",
    "lb": "Déi nei Bréck ass haut de Moien opgaangen. De Buergermeeschter huet gesot, datt et fir d'Leit vun der Stad "
    "elo méi einfach gëtt.",
    "zu": "Ibhuloho elisha livulwe namuhla ekuseni. Onjiniyela bathi ukuthi umsebenzi ubambezelekile ngoba "
    "bekuneziphepho, futhi manje izindleko sezikhuphukile.",
}
GAELIC = "Chaidh an drochaid ùr fhosgladh madainn an-diugh, trì bliadhna às dèidh na gheall a' chomhairle."


def language(text, declared=""):
    html = f'<html lang="{declared}"><article><h1>2024</h1><p>{text}</p></article></html>'
    return from_html(html, url="https://gazette.example/news/bridge").language


@pytest.mark.parametrize("declared", ["", "en-US"])
@pytest.mark.parametrize("code", TEXTS)
def test_the_text_decides_without_a_declaration_and_against_a_template_s(code, declared):
    assert language(TEXTS[code], declared) == code


@pytest.mark.parametrize(
    ("written", "declared"), [("da", "no"), ("ru", "uk"), ("uk", "ru"), ("tg", "ru"), ("zh", "ja"), ("en", "so")]
)
def test_the_text_outranks_the_site_s_usual_language(written, declared):
    assert language(TEXTS[written], declared) == written


@pytest.mark.parametrize(
    ("written", "declared", "code"),
    [("hr", "bs", "bs"), ("hr", "sr-Latn", "sr"), ("id", "ms", "ms"), ("no", "nb", "no")],
)
def test_the_publisher_chooses_between_lookalikes(written, declared, code):
    assert language(TEXTS[written], declared) == code


def test_a_language_that_the_model_lacks_is_taken_from_the_declaration():
    assert language(GAELIC, "gd") == "gd"


@pytest.mark.parametrize("text", [TEXTS["de"].upper(), "\xad".join(TEXTS["de"])])
def test_capitals_and_soft_hyphens_do_not_hide_a_language(text):
    assert language(text) == "de"


@pytest.mark.parametrize("text", ["", "4 - 2", "🙂 🙂 🙂"])
def test_a_page_without_words_or_a_declaration_has_no_language(text):
    assert language(text) is None


def test_placeholder_latin_takes_the_declaration():
    text = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore."
    assert language(text, "de") == "de"


def test_a_german_page_with_spanish_passages_stays_german():
    spanish = "Los políticos alemanes creyeron que el pueblo de la región no saldría a las calles de la capital."
    assert language(f"{TEXTS['de']}</p><p>{spanish}</p><p>{TEXTS['en']}</p><p>{TEXTS['de'][4:]}", "de") == "de"
