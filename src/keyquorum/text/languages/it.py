from keyquorum.text.languages.base import ROMANCE_NOUN_PHRASE, Language, romance_wide_phrase, word_set

ITALIAN = Language(
    code="it",
    name="Italian",
    stop_words=word_set("""
        a ad agli ai al alcune alcuni all' alla alle allo altra altre altri altro anche ancora c' che chi ci ciò come
        con contro così cui d' da dagli dai dal dall' dalla dalle degli dei del dell' della delle dello di diverse
        diversi dopo dove durante e è ecc. ed era erano essa esse essi esso fra già gli ha hanno ho i il in inoltre io
        l' la le lei li lo loro lui ma meno mentre mi mia mio molte molti molto ne negli nei nel nell' nella nelle
        nello nessun nessuna noi non nostra nostro o ogni oltre per perché però più poco poi propria proprio qualche
        quale quali quando quanto quei quel quell' quella quelle quelli quello quest' questa queste questi questo
        quindi sarà se sempre senza si sia solo sono stessa stesse stessi stesso su sua sue sugli sui sul sull' sulla
        sulle suo suoi tale tali tanto ti tra tutta tutte tutti tutto un un' una uno vari varie vi voi sig. dott.
    """),
    abbreviations=word_set("Dott Prof Sig art avv cfr dott ecc on pag prof sig"),
    calendar_words=word_set("""
        lunedì martedì mercoledì giovedì venerdì sabato domenica gennaio febbraio marzo aprile maggio giugno luglio
        agosto settembre ottobre novembre dicembre ieri oggi domani giorno giorni settimana settimane mese mesi anno
        anni ora ore
    """),
    clitics=r"(?i:(?:[cdlmnstv]|un|all|dall|dell|nell|sull|quell|quest|nessun|anch|com|dov)['’])",
    participle="[aiu]t[oaie]",
    head_first=True,
    noun_phrase=ROMANCE_NOUN_PHRASE,
    wide_phrase=romance_wide_phrase("<di|d'|del|dell'|della|dello|dei|degli|delle>"),
)
