"""Everyday English words, which a capital letter alone doesn't make into names.

They are matched by stem, so one form of each is enough.
"""

from functools import cache

from extraction.text.terms import STOP_WORDS, terms_of
from extraction.text.words import words

INTERJECTIONS = words("""
    hey heya hiya hi hello yo bye goodbye dear thanks thank thx cheers congrats congratulations wow
    woah whoa oh ooh ah aw aww awww haha hahaha hah ha lol lmao omg btw fyi imo tbh asap yeah yea
    yep yup yes nope nah no ok okay oops ouch oof ugh hmm um uh yay woo woohoo hooray yum phew gosh
    geez jeez wowza yikes darn damn please sorry welcome kudos bravo cya ttyl regards sincerely ps
    alright cool awesome bummer gotcha sure well gonna gotta wanna lemme kinda re cc fwd todo
""")
FUNCTION_WORDS = STOP_WORDS | words("""
    above according across against ago almost along alongside already although always among another
    anybody anyhow anyone anything anytime anyway anyways anywhere apart around away because behind
    below beside besides between beyond cannot despite down either else enough even ever every
    everybody everyone everything everywhere except few finally first furthermore hence however
    indeed inside instead itself last later least less let lots many may maybe meanwhile mine
    moreover must near neither never next nobody none nothing now off often one onto others
    otherwise outside overall per perhaps plus quite rather regarding regardless second several
    since somebody someday somehow someone something sometimes somewhere soon still therefore third
    though throughout thus till today together tomorrow tonight toward towards under unless unlike
    upon versus via vs whatever whenever whereas wherever whether whoever within without yesterday
    yet two three four five six seven eight nine ten earlier afterwards
""")
_VERBS = """
    accept access achieve acknowledge add address adjust adopt agree aim alert align allocate allow
    analyse analyze answer apply appreciate approve arrange ask assess assign assume attach attend
    attract avoid balance be became become began begin believe bet block book bought brainstorm
    break bring brought browse build built buy calculate call came cancel catch categorize celebrate
    change chase chat check choose chose cite clarify clean clear click close collect combine come
    commit communicate compare compile complete conduct configure confirm connect consider consult
    contact continue convert cook copy cover craft create cut decide define delete deliver deploy
    describe determine develop dine disable discover discuss divide do download draft drag draw
    drive drop drove eat edit email embrace emphasize enable encourage end engage enhance enjoy
    enroll ensure enter establish estimate evaluate expand expect explain explore export express
    feel felt fetch fill find finish fix flew fly focus follow forget forgot found gather gave
    generate get give given go got grab grow guess had handle hang hate have hear heard help
    highlight hire hit hold hope identify ignore imagine implement import improve include
    incorporate increase inform initialize insert install integrate introduce invest invite invoice
    involve join keep kept knew know label launch learn leave left leverage like limit list listen
    live load log look lose lost love made maintain make manage mean measure meet mention merge
    message met migrate miss mock modify monitor move multiply name narrate navigate need note
    notice notify offer open optimize order organize outline pack paid pay perform phone pick ping
    pitch plan play practice practise prefer prepare present press prevent prioritize propose
    protect provide pull push put quit ran rang reach read reboot receive recommend record reduce
    refactor refer refine reflect register remember remind remove render renew repeat replace reply
    report request research respond restart restructure return review revise revisit rewrite ride
    run said save saw say schedule search see seek seem seen select sell send sent set share ship
    show sign simplify sing sold solve sound speak specify spend spent split spoke start stay stick
    stop store study submit substitute subtract suggest summarize support suppose swim switch sync
    tag take talk teach tell test text think thought told took track train travel treat trust try
    turn understand update upgrade upload use utilize validate verify visit wait walk want watch
    went win wish won wonder work worry write wrote
"""
_NOUNS_AND_ADJECTIVES = """
    abstract academic account action activity advance adventure advice afternoon age agenda amazing
    amount analysis angle animal app appendix application approach area argument art article asset
    audio author autumn average awful baby back background backup bad bar base basic basketball
    beach beautiful beer beneficiary benefit best better bias big bill billing bird black blue board
    body bonus box bread breakfast brilliant budget bug business button cache calendar calm camp car
    card care career case cash cat category challenge chapter character chart checkout chess child
    children circle city class classic clay client club cluster coast code coffee cold color colour
    column comment common community company compliance conclusion condition confidence cons content
    context contract cookie cost country course crazy credit culture current custom cute daily dance
    dark dashboard data database date day deadline deal death default delivery demo description
    design detail dialogue different digest dinner direct disk distance document dog done draft
    dream due early easy education effort element emergency energy entry error essay estate evening
    event evidence exact exam example excellent excited exercise expense experience external extra
    fact fair fall false family fantastic fast favorite favourite feature feedback fiction field
    figure file film final finance fine fire fit flight flower folder food football form format
    formula free freedom fresh friend full fun function fund funny future game garden general
    geometry gift glad goal good gorgeous grammar great green grocery group growth guide guitar guy
    half happy hard hardware head health heart high hike history hobby holiday home homework hot
    hotel hotfix hour house huge idea image impact important impressive incident income incredible
    index info information input insight insurance interest internet interview introduction issue
    item job joke journey joy key kid kind kindness label language large late latency laughter
    length lesson letter level library life light line link literature little local location login
    long low luck lucky lunch main maintenance major man material math meat media medical medium
    meeting member memory menu method middle milk mind minute miscellaneous model moment money month
    morning movie music nature net network new news nice night normal null number objective office
    old online option outage output overview page pain paint paper paragraph parking part party
    passion password past pasta path patience payment peace people perfect performance person pet
    phase photo pic picture pizza place plot point policy positive possible post pottery power
    pretty price priority privacy private probability problem process product profile program
    progress project proof pros proud public purpose quality question queue quick rain rate reader
    ready real reason receipt recovery red reference refund regular release reminder rent research
    resource response rest result resume revenue rhythm right risk road role rollback room routine
    row rule safe safety salary sale sales sample scenario scene school science score screen section
    security seed series server service session setting shipment short side silence simile simple
    site size skill sleep small smart snow social software solution song source space special sport
    spring sprint stage staging standard standup state status step storage story strategy stress
    strong structure student stuff style subject success sugar summary summer sun sunset sunshine
    super supper sweet system tab table talent target task tax tea team teamwork tech template
    tennis term theme thing ticket time tip title tone tool top topic total tough traffic travel
    tree triangle trip true type unit uptime user vacation value variety vendor version video view
    volume warning water way weather web website week weekend white whole wild wine winter woman
    wonderful word world writer wrong year yoga young
"""
_SUFFIXES = "tion sion ment ness ity ship ful ous able ible ize ency ancy ism logy graphy ing ical"
_ENDINGS = tuple(suffix + plural for suffix in _SUFFIXES.split() for plural in ("", "s"))


def is_verb(word: str) -> bool:
    return _stem(word) in _stems(_VERBS)


def is_common(word: str) -> bool:
    """Errs towards no: the list is short, and the tagger is asked as well."""
    lower = word.lower()
    if lower in FUNCTION_WORDS or lower in INTERJECTIONS:
        return True
    if "-" in lower:
        return any(is_common(part) for part in lower.split("-") if len(part) > 2)
    if len(lower) > 6 and lower.endswith(_ENDINGS):
        return True
    stem = _stem(lower)
    return stem in _stems(_VERBS) or stem in _stems(_NOUNS_AND_ADJECTIVES)


def _stem(word: str) -> str:
    return "".join(terms_of(word.lower())[:2])


@cache
def _stems(listed: str) -> frozenset[str]:
    return frozenset(map(_stem, listed.split()))
