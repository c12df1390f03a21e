from keyquorum.text.languages.base import ROMANCE_NOUN_PHRASE, Language, romance_wide_phrase, word_set

_PRONOUN_AFTER_VERB = r"(?<!endez)-(?:t-)?(?:je|tu|il|elle|on|nous|vous|ils|elles|ce|ci|là|la\u0300|moi)\b(?!-)"

FRENCH = Language(
    code="fr",
    name="French",
    stop_words=word_set("""
        à afin ai ainsi alors après assez au aucun aucune auprès auquel aussi autant autour autre autres aux
        auxquels avaient avait avant avec avoir ayant beaucoup c' ça ce ceci cela celle celle-ci celles celles-ci
        celui celui-ci cependant certain certaine certaines certains ces cet cette ceux ceux-ci chacun chacune chaque
        chez comme comment contre d' dans de déjà depuis des dès différentes différents divers diverses donc dont du
        duquel elle elles en encore enfin ensuite entre est-ce et étaient était étant etc etc. eux hors ici il ils j'
        jamais je jusqu' jusque l' la là laquelle le lequel les lesquelles lesquels leur leurs lors lorsqu' lorsque
        lui m' ma mais malgré me même mêmes mes moins mon n' ne ni nombreuses nombreux nos notamment notre nous on
        ont ou où par parce parfois parmi pas pendant peu plupart plus plusieurs pour pourquoi pourtant près puis
        puisqu' puisque qu' quand quant que quel quelle quelles quelqu'un quelque quelques quels qui quoi s' sa sans se
        selon sera seront ses si soit sont sous souvent sur surtout t' ta tandis tant te tel telle telles tels tes
        toujours tous tout toute toutefois toutes très trop tu un une via voici voilà vos votre vous y a
        m. mm. mme mlle dr cf. al.
    """),
    abbreviations=word_set("MM Mme Dr Pr St Ste Fig al apr av cf env etc ex fig p pp vol J.-C"),
    calendar_words=word_set("""
        lundi mardi mercredi jeudi vendredi samedi dimanche janvier février mars avril mai juin juillet août
        septembre octobre novembre décembre hier aujourd'hui demain jour jours semaine semaines mois an ans année
        années heure heures
    """),
    clitics=rf"(?i:(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu)['’]|{_PRONOUN_AFTER_VERB})",
    word_stops_before=rf"(?i:{_PRONOUN_AFTER_VERB}|-\s+(?:et|ou)\s)",
    participle="[éiu]e?s?|(?:ui|er|in|cri)te?s?|ises?",
    head_first=True,
    noun_phrase=ROMANCE_NOUN_PHRASE,
    wide_phrase=romance_wide_phrase("<de|d'|du|des|à|en> | <de> <la|l'>"),
)
