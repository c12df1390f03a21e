from keyquorum.text.languages.base import Language, word_set

ENGLISH = Language(
    code="en",
    name="English",
    stop_words=word_set("""
        a about above across after again against all almost along already also although always am among an and
        another any anybody anyone anything anyway are around as at be because been before behind below beside
        besides between beyond both but by ca cannot certain cf could did do does doing done during e.g. each eg either
        else enough et etc etc. even ever every everybody everyone everything except few fewer for from further had
        has have having he hence her here hers herself him himself his how however i i.e. ie if in indeed instead into
        is it its itself just least less many me more moreover most much must my myself n't neither never nevertheless
        no nobody none nor not nothing now of off often on once one ones only onto or other others otherwise our ours
        ourselves out over own per perhaps quite rather really same several shall she should since so some somebody
        someone something sometimes such than that the their theirs them themselves then there thereby therefore
        these they this those though through throughout thus to together too toward towards under unless until up
        upon us various very via vs vs. was we were what whatever when where whereas whether which while who whom
        whose why with within without wo would yes yet you your yours yourself 's 'd 'll 'm 're 've
        mr mr. mrs mrs. ms. dr. fig. figs. eq. eqs. al.
    """),
    abbreviations=word_set("""
        Mr Mrs Ms Dr Prof St Mt Jr Sr Gen Gov Sen Rep Lt Col Sgt Capt Rev Inc Corp Co Ltd Bros Fig Figs Eq Eqs Ref
        Vol Jan Feb Aug Sept Oct Nov Dec Calif Fla al approx cf etc fig pp vs Ph.D
    """),
    calendar_words=word_set("""
        monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
        september october november december jan. feb. aug. sept. oct. nov. dec. today yesterday tomorrow tonight
        day days week weeks month months year years a.m. p.m.
    """),
    clitics=r"(?i:[a-z]{1,8}?(?=n['’]t\b)|n['’]t\b|(?<=[\w.+#\u0300-\u036f])['’](?:s|d|m|ll|re|ve)\b)",
    word_stops_before=r"(?i:['’](?:s|d|m|ll|re|ve)\b|-\s+(?:and|or)\s)",
    acronyms=word_set("it us who"),
    participle="ed|ing|en|wn|ilt|ade",
    noun_phrase="<ADJ|NOUN|PROPN>* <NOUN|PROPN> | <ADJ|NOUN|PROPN>* <PROPN> <NUM>",
    wide_phrase="""
        <VERB>? <ADJ|NOUN|PROPN>* <NOUN|PROPN>
        | <ADJ|NOUN|PROPN>* <NOUN|PROPN> <of|'s> <ADJ|NOUN|PROPN>* <NOUN|PROPN>
        | <ADJ|NOUN|PROPN>* <PROPN> <NUM> <NOUN|PROPN>*
        | <VERB|ADJ>
    """,
)
