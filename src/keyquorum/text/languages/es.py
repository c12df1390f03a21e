from keyquorum.text.languages.base import ROMANCE_NOUN_PHRASE, Language, romance_wide_phrase, word_set

SPANISH = Language(
    code="es",
    name="Spanish",
    stop_words=word_set("""
        a además ahora al algo algún alguna algunas algunos ambas ambos ante antes aquel aquella así aún aunque cada
        como cómo con contra cual cuales cualquier cuando cuya cuyo de del demás desde después diferentes diversas
        diversos donde durante e el él ella ellas ello ellos en entonces entre es esa esas ese eso esos esta está
        están estas este esto estos etc. fue fueron ha había hacia han hasta hay la las le les lo los más me mediante
        menos mi mientras misma mismas mismo mismos mucha muchas mucho muchos muy nada ni ningún ninguna no nos
        nosotros nuestra nuestro o otra otras otro otros para pero poco pocos por porque propia propio pues que qué
        quien quienes se según será si sí sido sin sino sobre solo sólo son su sus tal también tan tanto te toda todas
        todo todos tras tu u un una unas uno unos varias varios y ya yo sr. sra. dr.
    """),
    abbreviations=word_set("Dr Dra Sr Sra Srta Ud Uds EE UU EE.UU art etc núm pág"),
    calendar_words=word_set("""
        lunes martes miércoles jueves viernes sábado domingo enero febrero marzo abril mayo junio julio agosto
        septiembre octubre noviembre diciembre ayer hoy mañana día días semana semanas mes meses año años hora horas
    """),
    participle="[ai]d[oa]s?",
    head_first=True,
    noun_phrase=ROMANCE_NOUN_PHRASE,
    wide_phrase=romance_wide_phrase("<de|del> | <de> <la|los|las>"),
)
