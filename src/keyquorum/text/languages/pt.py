from keyquorum.text.languages.base import ROMANCE_NOUN_PHRASE, Language, romance_wide_phrase, word_set

PORTUGUESE = Language(
    code="pt",
    name="Portuguese",
    stop_words=word_set("""
        a à agora ainda além algo algum alguma algumas alguns ambos antes ao aos apenas após aquela aquele as às assim
        até cada com como contra cuja cujo da das de dela dele deles depois desde dessa desse desta deste diferentes
        diversas diversos do dos durante e é ela elas ele eles em enquanto então entre essa essas esse esses esta está
        estão estas este estes etc. eu foi foram há isso isto já lhe mais mas me menos mesma mesmas mesmo mesmos meu
        minha muita muitas muito muitos na nada não nas nem nenhum nenhuma nessa nesse nesta neste no nos nós nossa
        nosso num numa o onde os ou outra outras outro outros para pela pelas pelo pelos pois por porque pouco poucos
        própria próprio quais qual qualquer quando quanto que quem se sem será seu seus sido só sob sobre sua suas tal
        também tanto tão toda todas todo todos tudo um uma umas uns várias vários sr. sra. dr.
    """),
    abbreviations=word_set("Av Dr Dra Prof Sr Sra art etc pág"),
    calendar_words=word_set("""
        segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo janeiro fevereiro março abril
        maio junho julho agosto setembro outubro novembro dezembro ontem hoje amanhã dia dias semana semanas mês meses
        ano anos hora horas
    """),
    participle="[ai]d[oa]s?",
    head_first=True,
    noun_phrase=ROMANCE_NOUN_PHRASE,
    wide_phrase=romance_wide_phrase("<de|do|da|dos|das>"),
)
