"""The words of decision records, as patterns for lower-case text.

They cover English, German, French, Spanish, Portuguese, Italian, Dutch, Polish, Swedish, Danish,
Norwegian and Russian, in about that order.
"""

STATUSES = {
    "superseded": (
        "super[sc]e+ded|replaced|obsoleted",
        "ersetzt|abgelöst|überholt|remplacée?s?|remplace(?= par)|supplantée?|re+mplazad[oa]"
        "|su[bs]+titu[ií]d[oa]|supersedid[oa]|superad[oa]|suplantad[oa]|sostituit[oa]|superat[oa]"
        "|vervangen|zast[ąa]pion[yae]|ersatt|erstattet|замен[её]н[оа]?",
    ),
    "deprecated": (
        "deprecated|depreciated|obsolete|outdated|retired|reverted|reversed|revoked|archived"
        "|inactive|no longer (?:valid|relevant|applicable|applies|in force)",
        "veraltet|obsolet|aufgehoben|hinfällig|d[ée]pr[ée]ci[ée]e?|obsolète|caduque?|caduc"
        "|obsolet[oa]|deprec[ai]+[dt][oa]|descontinuad[oa]|revo[cg]a[dt][oa]|derogad[oa]"
        "|verouderd|vervallen|przestarzał[yae]|nieaktualn[yae]|föråldrad|forældet|utdatert"
        "|foreldet|utgått|устарел[оа]?",
    ),
    "rejected": (
        "rejected|declined|withdrawn|abandoned|cancell?ed|discarded|not (?:accepted|adopted)",
        "abgelehnt|verworfen|zurückgezogen|rejet[ée]e?|refus[ée]e?|abandonn[ée]e?|annul[ée]e?"
        "|rechazad[oa]|descartad[oa]|rejeitad[oa]|cancelad[oa]|retirad[oa]|rifiutat[oa]"
        "|respint[oa]|ritirat[oa]|afgewezen|verworpen|ingetrokken|odrzucon[yae]|wycofan[yae]"
        "|avvisad|avslagen|afvist|avvist|avslått|forkastet|отклон[её]н[оа]?|отмен[её]н[оа]?",
    ),
    "accepted": (
        "accepted|approved|decided|resolved|adopted|amended|implemented|active|agreed|final"
        "|in force|done|completed?|finished",
        "akzeptiert|angenommen|beschlossen|entschieden|genehmigt|umgesetzt|gültig|aktiv"
        "|accept[ée]e?|adopt[ée]e?|approuv[ée]e?|validée?|décidée?|résolue?|en vigueur|aceptad[oa]"
        "|apro[bv]ad[oa]|implementa[dt][oa]|vigente|decidid[oa]|aceit[oa]|adop?tad[oa]"
        "|accettat[oa]|approvat[oa]|adottat[oa]|geaccepteerd|aanvaard|aangenomen|goedgekeurd"
        "|besloten|vastgesteld|zaakceptowan[yae]|przyj[ęe]t[yae]|zatwierdzon[yae]|accepterad"
        "|godkänd|antagen|beslutad|accepteret|godkendt|vedtaget|akseptert|godkjent|vedtatt"
        "|besluttet|принят[оа]?|утвержд[её]н[оа]?",
    ),
    "proposed": (
        "proposed|proposal|draft|pending|open|on hold|deferred|(?:under |in )?review|in progress",
        "vorgeschlagen|vorschlag|entwurf|offen|propos[ée]e?|brouillon|en cours|propuest[oa]"
        "|borrador|propost[oa]|rascunho|bozza|voorgesteld|voorstel|(?:za)?proponowan[yae]"
        "|föreslagen|foreslået|foreslått|utkast|under arbeid|предложен[оа]?|черновик",
    ),
}
"""In English, and in the others."""

BY = "by|with|in favou?r of|durch|von|par|por|pel[oa]|da|dal|dalla|dall|door|przez|av|af"
WHEN = "on|in|as of|since|see|am|seit|le|depuis|el|desde|em|il|op|dnia|den"
SUPERSEDES = (
    "super[sc]edes|replaces|obsoletes|ersetzt|remplace|re+mplaza|sustituye|substitui|sostituisce"
    "|vervangt|zastępuje|ersätter|erstatter|заменяет"
)
PARTLY = (
    "part(?:ly|s|ial|ially)?|portions?|aspects?|sections?|except|only|teilweise|teilen|partie"
    "|partiel\\w*|par[cz]ial\\w*|parte|gedeeltelijk|deels|częściowo|części|wyłącznie|delvis|частично"
)
THIS = "this|diese[rs]?|ce|cet|cette|est[ea]|ess[ea]|quest[oa]|dit|deze|ten|ta|denn[ae]|dett[ae]"
FILLER = (
    f"{THIS}|adr|architectur(?:e|al)|decision|record|document|status|note|update|warning|caution"
    "|important|is|was|has|been|now|later|then|since|fully|entirely|entscheidung|ist|wurde|wird"
    "|décision|a|été|decisión|decisão|queda|fue|ha|sido|foi|está|decisione|è|stat[oa]|besluit"
    "|decyzja|został[ao]?"
)
"""What may stand before the status in a sentence that gives it."""
AND = "and|but|und|et|y|e|en|oraz|och|og"
BECAUSE = (
    "because|(?<=, )since|(?<=, )as(?= (?:it|they|this|we) )|weil|(?<=, )(?:da|denn)"
    "|parce qu(?:e|['’])|puisqu(?:e|['’])|(?<=, )car|car(?= (?:il|elle|c['’]est|l[ea'’]|nous|cela))"
    "|porque|ya que|dado que|puesto que|pois|já que|perché|poiché|in quanto|omdat|aangezien"
    "|ponieważ|gdyż|eftersom|fordi|потому что|так как"
)
SEE_BELOW = "comes out best|see below|siehe unten|voir ci-dessous|ver abajo|veja abaixo"
GOOD = r"(?:good|pro|gut|positiv\w*|bien|bon|bueno|bom)\b"

TOPICS = {
    "status": "status|state|statut|[ée]tat|estado|estatus|situação|stato|stan|статус",
    "date": "date|decided(?: on)?|created|datum|stand|fecha|data|dato|дата|entscheidungsdatum",
    "successor": f"(?:{'|'.join(STATUSES['superseded'])}) (?:{BY})|successor|nachfolger",
    "predecessor": f"(?:{SUPERSEDES})(?: a)?",
    "decision": (
        "decisions?(?: outcome| made)?|outcome|chosen (?:option|solution)|resolution"
        "|(?:ergebnis der |getroffene )?entscheidung(?:sergebnis)?|ergebnis|beschluss"
        "|gewählte option|(?:résultat de la )?d[ée]cision(?: prise)?|(?:option|solution) (?:choisie"
        "|retenue)|(?:resultado d[ae] (?:la )?)?decis(?:i[óo]n|[ãa]o)(?: tomada)?|decisione"
        "|besluit|beslissing|decyzja|beslut|beslutning|решение"
    ),
    "reason": (
        "(?:decision )?rationale?|justifications?|reasons?|reasoning|why|motivations?|argument"
        "|begründung|gründe|raisons?|pourquoi|justificaci[óo]n|razones|motivos?|motivaci[óo]n"
        "|por qué|justificativas?|motivação|motivazion[ei]|motivatie|onderbouwing|uzasadnienie"
        "|motivering|begrundelse|begrunnelse|обоснование"
    ),
    "drivers": "decision drivers|entscheidungs(?:treiber|faktoren)|facteurs de décision",
    "context": (
        "context|background|problem(?: statement| description)?|kontext|hintergrund"
        "|problemstellung|ausgangslage|contexte|problème|contexto|problema|contesto|achtergrond"
        "|kontekst|bakgrund|baggrund|bakgrunn|контекст"
    ),
    "links": "links|references|related(?: \\w+)?|more information|liens|références|refer[eê]ncias",
}
"""What a heading, a label or a header's key may be called."""
ENGLISH_LABEL = (
    r"\b(?:status|state|date|created|decided|decision|outcome|chosen|resolution|context|problem"
    r"|background)s?\b"
)
OPTIONS = "option|alternati|pros|varianten?\\b|pistes|opci[oó]n|opç|opzion|opties|opcj|вариант"
"""Part of the heading above what was not chosen, which may have statuses and reasons of its own."""
TEMPLATE = "template|vorlage|mod[èe]le|gabarit|plantilla|modell?o|sjabloon|szablon|mall?|skabelon"
