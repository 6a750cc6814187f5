import pytest

from attic.actions.recall import answers
from tests.search.notes import marked

TEXTS = {
    "de": "Die Wärmedämmung ist alt, und die Datenbankverbindungen der Häuser brechen ab.",
    "de-title": "Haustür Zugriffsberechtigung",
    "nl": "Het wachtwoordbeleid is niet streng voor een beheerder.",
    "sv": "Databasanslutningen är långsam och måste startas om.",
    "fi": "Tietokantayhteys ei ole käytössä, koska palvelimella on vika.",
    "fr": "L'utilisateur voit les données qu'il a créées dans les journaux.",
    "es": "Las configuraciones se guardan en una carpeta para los usuarios.",
    "it": "La sessione dell'amministratore non scade perché sono attive le connessioni.",
    "tr": "Bu sunucularımızdan biri çok yavaş ve eski.",
    "pl": "Połączenie z serwerami nie jest szyfrowane.",
    "cs": "Každý proces má vlastní nastavení v proměnných prostředí.",
    "el": "Οι ρυθμίσεις των χρηστών χάνονται.",
    "ar": "فشل الاتصال بالخادم وللمستخدمين نسخة في الdashboard",
    "he": "הבעיה היא בשרת וכשהמשתמש מתחבר",
    "mixed": "The error that we get from the bank is Überweisungslimit, and it is final.",
    "en": "The report on support is in the transport folder, with var men os and de la.",
}


@pytest.fixture
def world(notes):
    for slug, text in TEXTS.items():
        notes.put(slug, text, title=slug.upper())
    return notes


def test_a_word_is_found_in_other_forms_and_is_marked_there(world):
    for typed, slug, shown in [
        ("dämmung", "de", "Wärmedämmung"),
        ("dammung", "de", "Wärmedämmung"),
        ("Wärme", "de", "Wärmedämmung"),
        ("verbindung", "de", "Datenbankverbindungen"),
        ("bank", "de", "Datenbankverbindungen"),
        ("Haus", "de", "Häuser"),
        ("tür", "de-title", "Haustür"),
        ("beleid", "nl", "wachtwoordbeleid"),
        ("anslutning", "sv", "Databasanslutningen"),
        ("yhteys", "fi", "Tietokantayhteys"),
        ("palvelimen", "fi", "palvelimella"),
        ("utilisateurs", "fr", "utilisateur"),
        ("journal", "fr", "journaux"),
        ("créer", "fr", "créées"),
        ("configuración", "es", "configuraciones"),
        ("guardar", "es", "guardan"),
        ("l'amministratore", "it", "amministratore"),
        ("connessione", "it", "connessioni"),
        ("sunucu", "tr", "sunucularımızdan"),
        ("serwer", "pl", "serwerami"),
        ("proměnné", "cs", "proměnných"),
        ("χρήστης", "el", "χρηστών"),
        ("خادم", "ar", "بالخادم"),
        ("الخادم", "ar", "بالخادم"),
        ("مستخدم", "ar", "وللمستخدمين"),
        ("dashboard", "ar", "الdashboard"),
        ("שרת", "he", "בשרת"),
        ("לשרת", "he", "בשרת"),
        ("המשתמש", "he", "וכשהמשתמש"),
        ("limit", "mixed", "Überweisungslimit"),
    ]:
        found = world.search(f"{typed} ")
        hits = {hit.slug: marked(hit.snippet, hit.snippet_ranges) for hit in found.hits}
        assert (hits.get(slug), found.correction) == ([shown], None), typed


def test_english_words_are_never_taken_apart(world):
    world.put("lkw", "Der Transport ist nicht sicher.")
    assert world.slugs("port ") == ["lkw"]
    assert world.slugs("which port is the one ") == []


def test_the_word_itself_ranks_before_its_forms_and_compounds(notes):
    notes.put_all(f"Die {word} ist nicht alt." for word in ("Wärmedämmung", "Dämmungen", "Dämmung"))
    assert notes.slugs("dämmung ") == ["2", "1", "0"]


def test_the_filler_of_another_language_answers_nothing(world):
    assert answers(world.store, "ist das Wetter und die Sonne").closest == []
    assert answers(world.store, "warum ist die Wärmedämmung so alt").sure == ["items/de.md"]
