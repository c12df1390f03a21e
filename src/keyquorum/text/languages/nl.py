from keyquorum.text.languages.base import Language, word_set

DUTCH = Language(
    code="nl",
    name="Dutch",
    stop_words=word_set("""
        aan achter al alle alleen alles als altijd ander andere anderen anders beide ben bent bepaalde bij bijna
        bijvoorbeeld binnen boven bovendien daar daarbij daardoor daarin daarmee daarna daarnaast daarom daarvan
        daarvoor dan dat de deze dezelfde die dit diverse doch door dus echter een één eens eigen elk elkaar elke en
        enige enkele er etc etc. even geen geweest had hadden heb hebben hebt heeft heel hem hen het hetzelfde hier
        hierbij hierdoor hij hoe hoewel hun ieder iedere iedereen iemand iets ik immers in is je jij jou jouw jullie
        kan kon kunnen kunt maar mag me meer meerdere meest meeste men met mij mijn minder moet moeten na naar naast
        niet niets nog nooit nu of om omdat onder ons onze ook op over per reeds sinds sommige steeds te tegen
        terwijl tijdens toch toe toen tot tussen u uit uw vaak van vanaf vanuit veel vele verschillende via volgens
        voor vooral waar waarbij waardoor waarin waarom waarop wanneer want waren wat we wel welk welke werd werden
        wie wij worden wordt zal ze zeer zelf zelfs zich zij zijn zo zo'n zoals zodat zonder zou zouden zowel zullen
        't 'n m'n z'n dhr. mevr. dr. o.a. bijv. bv. d.w.z. enz.
    """),
    abbreviations=word_set("Dhr Mevr Dr Prof Mr St bijv blz bv ca dhr dr drs enz etc ing ir mevr mr nr prof resp"),
    calendar_words=word_set("""
        maandag dinsdag woensdag donderdag vrijdag zaterdag zondag januari februari maart april mei juni juli
        augustus september oktober november december gisteren vandaag morgen dag dagen week weken maand maanden
        jaar jaren uur
    """),
    clitics=r"(?<!\w)['’](?:[stn](?=\s)|s-[A-Z]\w+(?:-\w+)*)",
    word_stops_before=r"-\s+(?:en|of)\s",
    acronyms=word_set("me om"),
    participle="[dt]e|en",
    noun_phrase="<ADJ>* <NOUN|PROPN>+ | <NOUN|PROPN>* <PROPN> <NUM> | <NOUN>? <PROPN>+ <van|de|der|den>+ <PROPN>",
    wide_phrase="""
        <VERB>? <ADJ>* <NOUN|PROPN>+
        | <ADJ>* <NOUN|PROPN>+ <van> <de|het|der|den>? <ADJ>* <NOUN|PROPN>+
        | <NOUN|PROPN>* <PROPN> <NUM>
        | <VERB|ADJ>
    """,
)
