"""Words that tell what kind of thing a name stands for, or that it is none."""

from extraction.text.words import words

TITLES = words("mr mrs ms mx miss dr prof professor sir dame aunt auntie uncle coach")
MEN = words("""
    brother father dad son husband boyfriend uncle nephew grandfather grandpa grandson man guy boy
    mr
""")
WOMEN = words("""
    sister mother mom mum daughter wife girlfriend aunt niece grandmother grandma granddaughter
    woman lady girl mrs ms miss
""")
ROLES = (MEN | WOMEN) | words("""
    friend buddy pal colleague coworker boss manager partner spouse fiance fiancee cousin neighbor
    neighbour roommate flatmate teacher tutor coach mentor advisor adviser professor doctor nurse
    dentist therapist lawyer attorney accountant landlord client customer student child kid baby
    toddler teammate classmate editor author director supervisor assistant engineer developer
    someone somebody person stranger owner instructor trainer vet agent recruiter sibling parent
    ceo cto cfo coo vp president founder producer
""")
PETS = words("dog cat pup puppy kitten pet horse turtle snake parrot rabbit hamster")
BEINGS = ROLES | PETS
PERSONAL_VERBS = words("""
    lives lived speaks spoke cycles cycled moved likes liked loves loved hates prefers enjoys said
    says told thinks thought wants wanted married chairs owes drives drove eats ate drinks plays
    studies studied teaches taught met asked suggested believes feels felt knows wrote went retired
    graduated relocated walks swims cooks dislikes
""")
AGENT_VERBS = PERSONAL_VERBS | words("""
    works worked owns joined left hired bought sold signed sent called paid leads manages runs
    reports announced acquired visited quit agreed
""")
DATE_WORDS = words("""
    monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays
    fridays saturdays sundays mon tue tues wed thu thur thurs fri sat january february march april
    may june july august september october november december jan feb mar apr jun jul aug sep sept
    oct nov dec am pm utc gmt est pst cet ast q1 q2 q3 q4 today tomorrow yesterday
""")
UNITS = words("""
    euro euros dollar dollars pound pounds percent times years year months month weeks week days day
    hours hour minutes seconds am pm km miles kg eur usd gbp kb mb gb tb ms
""")
NUMBERED_PARTS = words("""
    step day week month year chapter section part phase option example figure table page level act
    scene question problem task item point tip session round draft book episode season paragraph
    method case scenario goal version exercise lesson stage volume grade no number top age
""")
GENERIC_ACRONYMS = words("""
    tv id ids url urls api apis ui ux faq faqs diy pc pdf pdfs cv hr it qa pr cpu gpu ram db os ip
    cli ide sdk crud get post put http https rsvp eta tbd dm dms vip gpa roi kpi kpis cta doi isbn
    smart dvd cd gps bbq mvp rpg rpgs npc q&a sms bce cdn kib mib gib cds
""")
PARTICLES = words("de del della di da dos du van von der den la le al el bin ibn ter")
TAKES_OF = words("""
    university bank institute museum college school department ministry board house league lord game
    city state states republic kingdom isle gulf bay sea church academy hall statue law wheel legend
    world call age book tower cliffs society association court bureau
""")
_HEADS = {
    "ORG": """
        dynamics labs systems technologies industries solutions partners holdings ventures logistics
        robotics analytics consulting capital bank university college institute academy school
        hospital clinic foundation association society agency studios airlines company group club
        council committee ministry department press insurance motors foods media union library
    """,
    "PLACE": """
        street avenue road lane square park lake river mountain mountains mount island islands beach
        bay valley canyon city county coast bridge airport station forest falls tower museum cafe
        café center centre hall theater theatre
    """,
    "EVENT": """
        festival fest conference summit cup olympics championship marathon parade expo awards war
        christmas easter thanksgiving halloween hanukkah ramadan diwali
    """,
    "CONCEPT": "theorem law formula technique method rule principle matrix algorithm",
}
HEAD_TYPES = {word: kind for kind, listed in _HEADS.items() for word in listed.split()}
LANGUAGES = words("""
    english french german spanish portuguese italian dutch polish greek russian ukrainian czech
    swedish danish norwegian finnish hungarian romanian turkish arabic hebrew persian hindi urdu
    bengali tamil chinese mandarin cantonese japanese korean vietnamese thai indonesian swahili
    latin catalan welsh
""")
PRODUCTS = words("""
    python java javascript typescript rust kotlin swift react angular vue django flask fastapi redis
    postgres postgresql mysql sqlite mongodb neo4j kafka docker kubernetes terraform nginx linux
    ubuntu windows macos android ios iphone ipad git github gitlab jira slack zoom notion trello
    asana figma excel gmail outlook kindle audible spotify netflix youtube instagram facebook
    twitter tiktok reddit linkedin whatsapp xbox playstation bootstrap grammarly dropbox
    firefox safari chrome evernote
""")
