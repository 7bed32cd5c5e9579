"""The classes of words that the rules for facts go by. Nouns and verbs are lemmas."""

from extraction.text.words import words

SPOUSES = words("wife husband spouse")
PEOPLE = SPOUSES | words("""
    partner girlfriend boyfriend fiance fiancee fiancé fiancée mother mom mum father dad parent
    sister brother sibling son daughter child kid baby twin grandmother grandma grandfather grandpa
    grandparent grandson granddaughter grandchild aunt uncle cousin niece nephew friend buddy
    colleague coworker teammate classmate roommate flatmate neighbor neighbour boss manager mentor
    advisor adviser supervisor teacher tutor coach doctor dentist therapist lawyer attorney
    accountant landlord landlady editor assistant executor professor instructor reviewer guardian
""")
PROFESSIONS = words("""
    attorney lawyer paralegal accountant doctor nurse dentist therapist teacher professor student
    engineer developer programmer designer architect scientist researcher analyst consultant artist
    writer author editor journalist producer director photographer musician dancer actor chef
    manager coach trainer athlete freelancer entrepreneur pilot mechanic farmer librarian
    screenwriter filmmaker novelist poet painter singer pharmacist surgeon electrician plumber
    carpenter baker firefighter veteran translator counselor psychologist technician gamer
""")
PETS = words("""
    pet dog puppy pup cat kitten kitty turtle tortoise snake lizard parrot bird hamster rabbit
    horse pony goldfish fish pig chicken goat ferret
""")
VENTURES = words("business biz company startup store shop studio restaurant cafe farm blog podcast")
# Worth knowing that somebody has, even from a passing "my".
OWNED = VENTURES | words("""
    cabin garden car truck van bike bicycle motorcycle boat guitar piano violin collection tattoo
    degree phd allergy asthma diabetes arthritis adhd dyslexia mortgage loan subscription
    membership pension fund channel website band club student screenplay novel manuscript
    trophy dissertation team crew mentee thesis patent invention portfolio ira scholarship
    apartment kayak drum keyboard camera telescope vehicle documentary bookshelf
    journal employee client customer
    disability insomnia migraine anxiety
""")
BELONGINGS = (PEOPLE | PETS | OWNED) | words("""
    family house apartment flat laptop computer phone camera console diploma license licence
    certificate passport visa anxiety condition job career debt account insurance policy saving
    budget income salary portfolio routine habit tradition library background personality
    home yard backyard workshop tablet printer scooter pool aquarium instrument treadmill
    contract deal sponsorship endorsement hobby ritual kindle
    certification qualification property estate asset investment stock injury scar
""")
GROUPS = words("""
    club gym group team band choir orchestra society association union church community forum
    committee board council brigade league guild organization organisation party class course
    program programme challenge meetup circle crew squad military army navy
""")
WORKPLACES = words("""
    company firm startup agency bank hospital clinic school university college library museum
    shop store restaurant cafe café bakery factory lab laboratory studio nonprofit charity hotel
    shelter government publisher newspaper bookstore pharmacy
""")
PASTIMES = words("""
    yoga pilates meditation pottery ceramics karate judo taekwondo kickboxing boxing tennis golf
    chess ballet dance photography painting drawing writing reading running jogging hiking camping
    climbing swimming surfing skiing cycling cooking baking knitting sewing gardening journaling
    gaming dancing singing fishing volunteering sport art music basketball football soccer
    therapy rowing sailing training workout exercise lesson class acting blogging biking skating
    skateboarding kayaking sketching sculpting woodworking crocheting quilting birdwatching poetry
    traveling travelling travel screenwriting filmmaking mentoring weightlifting lifting baseball
    volleyball hockey rugby cricket badminton mindfulness calligraphy coding programming walking
""")
SOFTWARE = words("""
    python java rust go typescript javascript kotlin swift react vue angular django flask postgres
    postgresql mysql sqlite redis kafka docker kubernetes linux windows ubuntu mac android aws
    azure github gitlab git slack teams zoom notion jira excel gmail outlook chrome firefox vim
    emacs twitter facebook instagram discord reddit mastodon spotify netflix terraform
""")
DIVISIONS = words("""
    step phase stage chapter section page level plan version room floor desk sprint part question
    marketing sales engineering finance support production staging department
""")
FIELDS = words("""
    marketing sales sale engineering finance banking healthcare medicine education law design tech
    retail construction publishing advertising insurance hospitality logistics journalism
    accounting consulting manufacturing government industry film television software security
""")
LANGUAGES = words("""
    english french spanish german italian portuguese dutch polish greek russian arabic hindi
    chinese mandarin cantonese japanese korean turkish swedish
""")
TRAITS = words("""
    vegan vegetarian pescatarian married single divorced widowed engaged retired pregnant
    unemployed diabetic deaf blind colorblind dyslexic autistic gay lesbian bisexual transgender
    trans nonbinary introverted extroverted religious left-handed right-handed self-employed
    intolerant
""")
PRAISE = words("""
    great good amazing awesome wonderful excellent fantastic perfect huge big real true total such
    little solid strong powerful valuable smart useful helpful crucial important significant rich
    classic popular compelling engaging fascinating beautiful lovely brilliant incredible terrible
""")
# Nouns that mean nothing without their conversation, or that last no longer than it.
VAGUE = words("""
    thing stuff one lot bit way kind sort type part time moment day week weekend month year night
    morning evening while idea thought point question answer problem issue trouble doubt feeling
    sense chance luck fun blast plan goal tip advice suggestion feedback help support word news
    pic picture photo image look sound vibe detail example reason something anything everything
    nothing someone anyone everyone other rest ton bunch couple few more most much many all some
    both each best same difference place side end start step approach option choice effort
    progress mind heart back error mistake go try break care touch track eye hand life world
    number amount matter case fact situation result impact role offer attitude spirit
    former latter passion motivator routine update collaboration mix memory project person people
""")
HEDGES = words("""
    maybe perhaps probably possibly apparently supposedly allegedly reportedly presumably hopefully
    ideally hypothetically likely almost nearly according someday rumor rumour
""")
# What follows one of these is somebody's view, wish or fancy.
ATTITUDES = words("""
    think believe guess suppose assume imagine pretend suspect doubt reckon bet wish hope dream
    say tell claim hear heard wonder ask deny seem expect predict ensure suggest recommend insist
    sure unsure whether false untrue true lie joke
""")
FACTIVES = words("""
    know realize realise discover learn mention forget remember note glad love find notice happy
    grateful thankful lucky proud excited
""")
HABITUAL = words("always usually often regularly normally typically daily weekly monthly sometimes")
TIME_WORDS = words("""
    yesterday today tonight tomorrow now nowadays currently recently lately anymore again ago
    every each daily weekly monthly annually yearly twice once since until till
""")
# Said of oneself in the present, these are moves in a conversation.
PASSING_VERBS = (ATTITUDES | FACTIVES) | words("""
    be have do get go come make take give put let keep try want need feel mean see look sound
    appreciate agree thank apologize understand find notice plan intend aim promise swear admit
    miss wait start begin stop end happen become stay remain turn bring show help remind matter
    include involve mind care worry struggle tend consider decide choose accept welcome
    congratulate admire encourage deserve face continue finish leave move join set add seek hold
    lose win hit receive send share offer provide allow enable use like enjoy hate prefer live
    work play speak reach fit suit rock rule count call check achieve relate gon got
    recommend respect regret apologise forgive figure recall recognize guarantee dare
    assure beg bid second applaud commend envy pray vote propose request require implement
    return click open type enter create define pass update change fix test lack picture wan
""")
# Common in notes about people, and mostly nouns as well, which is what misleads the parser.
DOING_VERBS = words("""
    live work like love hate speak own play use study chair cycle drive ride owe lead head run
    manage teach coach mentor train walk swim bike commute cook bake paint draw sing dance write
    read drink eat wear rent collect breed grow sell build maintain host direct edit report fly
    volunteer travel visit attend support prefer enjoy dislike sail row ski surf knit design review
    supervise oversee handle repair tutor captain practice practise belong depend reside adore
""")

CALENDAR = words("""
    spring summer autumn fall winter year month week weekend day night morning evening monday
    tuesday wednesday thursday friday saturday sunday
""")

UNREAL_TIES = words("future ex former late imaginary ideal dream potential old")
