import pytest

import keyquorum as kq
from keyquorum.text.detection import detect

POLISH = "Rada miasta zdecydowała wczoraj o budowie nowej zapory przeciwpowodziowej w pobliżu starego portu rzecznego."


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "The council voted on Monday to build a new flood barrier near the old harbour."),
        ("fr", "Le conseil a voté lundi la construction d'une nouvelle digue près du vieux port."),
        ("nl", "De gemeenteraad heeft maandag besloten een nieuwe waterkering bij de oude haven te bouwen."),
        ("de", "Der Stadtrat hat am Montag den Bau einer neuen Flutsperre am alten Hafen beschlossen."),
        ("es", "El ayuntamiento aprobó el lunes la construcción de un nuevo dique junto al puerto viejo."),
        ("it", "Il consiglio comunale ha approvato lunedì la costruzione di una nuova diga vicino al porto vecchio."),
        ("pt", "A câmara aprovou na segunda-feira a construção de um novo dique perto do porto velho."),
        ("ca", "L'ajuntament va aprovar dilluns la construcció d'un nou dic a prop del port vell i de les platges."),
        ("sv", "Kommunfullmäktige beslutade i måndags att bygga en ny skyddsvall vid den gamla hamnen."),
        ("pl", POLISH),
        ("ja", "市議会は新しい防潮堤の建設を決めました。"),
    ],
)
def test_detection(lang, text):
    assert detect(text) == (lang, True)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Solar panels on a school roof cut its energy costs in half."),
        ("nl", "De trein van Utrecht rijdt vandaag in een uur."),
        ("it", "Le scuole riaprono e le famiglie tornano in città."),
        ("pt", "O governo quer reduzir os impostos das empresas."),
    ],
)
def test_a_plain_sentence_needs_no_classifier(monkeypatch, lang, text):
    monkeypatch.delattr("keyquorum.text.detection._classifier")
    assert detect(text) == (lang, True)


def test_shared_stop_words_do_not_decide():
    assert detect("Para petani di desa itu menanam padi di sawah dan menjual hasil panen di pasar.").code in (
        "id",
        "ms",
    )
    assert detect("Die regering het besluit dat hulle die brug oor die rivier in die winter gaan bou.").code == "af"
    assert detect("O concello aprobou onte a construción dun novo dique xunto ao porto vello da cidade.").code == "gl"


def test_an_unsupported_language_is_named_whether_detected_declared_or_asked_for():
    with pytest.raises(kq.DataError, match=r"seems to be in the language 'pl', which is not supported.*--fallback"):
        kq.extract(POLISH)
    with pytest.raises(kq.DataError, match="'x' is in the language 'sv'"):
        kq.extract(kq.Document("The harbour plan.", id="x", lang="sv"))
    with pytest.raises(kq.UsageError, match="'pl' is not supported"):
        kq.Extractor(lang="pl")


def test_a_short_text_warns_and_names_the_option():
    with pytest.warns(kq.KeyquorumWarning, match="--lang"):
        assert kq.extract("Photosynthesis")[0].text == "Photosynthesis"


@pytest.mark.parametrize("name", ["NL", "nl-BE", "nl_NL", "Dutch", "nld"])
def test_ways_to_name_a_language(name):
    assert kq.Extractor(lang=name).lang == "nl"


def test_the_fallback_needs_no_tagger():
    phrases = kq.extract(f"{POLISH} Budowa zapory przeciwpowodziowej potrwa trzy lata.", fallback=True, top=3)
    assert any("zapory przeciwpowodziowej" in phrase.text for phrase in phrases)
    assert not any({"w", "o"} & set(phrase.text.split()) for phrase in phrases)


def test_the_fallback_refuses_a_language_without_spaces():
    with pytest.raises(kq.UsageError, match="spaCy"):
        kq.Extractor(lang="ja", fallback=True)


def test_an_english_headline_is_not_taken_for_a_pidgin():
    assert detect("Florida frog skull survey shows spikes, say scientists").code == "en"


def test_catalan_is_not_taken_for_spanish_by_its_shared_words():
    assert (
        detect("El govern ha anunciat una reforma de les pensions i els sindicats han convocat una vaga.").code == "ca"
    )


def test_a_long_text_is_not_refused_for_its_opening(example_texts):
    assert kq.Extractor().run([" ".join([POLISH] * 10 + example_texts["en"] * 4)]).rankings[0].lang == "en"
