from keyquorum.text.languages.base import Language, word_set

GERMAN = Language(
    code="de",
    name="German",
    stop_words=word_set("""
        ab aber alle allem allen aller alles als also am an andere anderem anderen anderer anderes auch auf aus bei
        beide beiden beim bereits bin bis da dabei dafür daher damit dann darauf darüber das dass daß davon dazu dem
        den denen denn der deren des dessen die dies diese diesem diesen dieser dieses doch dort du durch eigene
        eigenen ein eine einem einen einer eines einige einigen er es etwa etwas für gegen habe haben hat hatte hatten
        hier ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im immer in ins ist jede jedem jeden jeder jedes jedoch jetzt
        kann kein keine keinen können konnte man mehr mehrere mehreren mein meine meisten mich mir mit muss müssen nach
        nicht nichts noch nun nur ob oder ohne schon sehr sei seine seinem seinen seiner seit selbst sich sie sind so
        solche solchen soll sollen sondern sowie über um und uns unser unsere unter verschiedene verschiedenen viel
        viele vielen vom von vor während war waren was weil weitere weiteren welche wenig wenige wenn wer werden wie
        wieder wir wird wo worden wurde wurden zu zum zur zwar zwischen z.b. u.a. d.h. bzw. usw. ca. dr.
    """),
    abbreviations=word_set("Abb Abs Dr Mio Mrd Nr Prof St bzw ca etc evtl ggf inkl sog usw vgl"),
    calendar_words=word_set("""
        montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz april mai juni juli august
        september oktober november dezember gestern heute morgen tag tage tagen woche wochen monat monate monaten jahr
        jahre jahren jahres uhr
    """),
    word_stops_before=r"-\s+(?:und|oder)\s",
    capitalises_nouns=True,
    noun_phrase="<ADJ>* <NOUN> | <ADJ>* <PROPN>+ <NUM>?",
    wide_phrase="""
        <ADJ>* <NOUN|PROPN>+
        | <ADJ>* <NOUN|PROPN>+ <der|des|von|für> <ADJ>* <NOUN|PROPN>+
        | <NOUN|PROPN>* <PROPN> <NUM>
        | <VERB|ADJ>
    """,
)
