"""Ordinary words that turn up in display names. A word that is missing here counts as a name."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TITLES = _words(
    "mr mrs ms mx miss dr prof professor sir madam herr frau sr sra senor senora mme profe"
)
GREETINGS = _words(
    "hi hello hey dear thanks thx welcome congrats congratulations bye goodbye cc "
    "hola gracias merci bonjour danke hallo ciao grazie obrigado obrigada"
)
DETERMINERS = _words("a an the this that these those my your his her its our their each every no")
# After one of these, a word such as "mark" is more likely somebody than something.
BEFORE_A_NAME = _words("with from ask asked tell told sorry agree")
AFTER_A_NAME = _words(
    "is was has had does did can could would should will said says asked asks mentioned made "
    "thinks thought wants needs knows wrote sent shared explained raised and here just"
)
# With a letter or a number, one of these stands for a person, as in "Student A".
ROLES = _words("student teacher guest speaker participant user learner pupil tutor attendee person")

_GRAMMAR = _words("""
    i me mine you yours he him she hers it we us they them theirs ze zir xe xem ele
    sie er pronouns any all some both other another everyone everybody anyone anybody someone
    somebody nobody everything anything something nothing none one two three four five six seven
    eight nine ten first second third last next am are be been being were have do done get got go
    going not yes yeah ok okay or but if so as at by for in into of off on out over to up down
    about after again also always back before between how more most much many now only please
    same than then there too under very what when where which while who why without because
    thank via aka re pm let like see use need want know think say make take give come look try
    de del della der den des di da das dos du el la las le les los van von al bin ibn y e et und
""")
_DEVICES = _words("""
    iphone ipad ipod imac macbook android galaxy samsung pixel huawei xiaomi redmi oppo vivo
    oneplus motorola moto nokia realme tecno infinix lenovo thinkpad chromebook asus acer hp
    surface windows linux apple google microsoft zoom teams meet webex phone mobile cell tablet tab
    laptop desktop computer pc device screen camera cam webcam audio video mic microphone tv pro
    air mini plus ultra lite note notes notetaker notetaking taker ai bot meetbot assistant
    companion copilot otter otterpilot fireflies fathom read recorder recording record transcript
    caption captions captioner interpreter chat call caller dial share sharing app web online
    com org net edu io www mp mkv mov webm vtt srt txt gmt
""")
_PLACES_AND_WORK = _words("""
    host hosts cohost co admin administrator moderator facilitator organiser organizer presenter
    panelist panelists instructor lecturer teaching ta faculty staff students teachers guests
    participants users people folks guys friends colleagues member members visitor observer parent
    mum mom dad family kids owner unknown unnamed anonymous external unverified presentation
    director manager president chair officer coordinator engineer developer analyst designer
    consultant advisor coach mentor intern volunteer founder ceo cto phd md jr senior junior lead
    room rooms classroom class classes course lesson lecture seminar tutorial tutoring workshop
    webinar meeting meetings session conference office hours lab labs laboratory library studio
    building floor campus school college university academy institute department dept division
    centre center group team club society association council committee board foundation network
    alliance project program programme company inc ltd llc corp agency ministry government
    hospital clinic community public private national international global regional local state
    city county district world home work remote main general central eastern northern southern
    open new old high middle primary secondary higher upper lower big small great good nice test
    testing demo example sample account support help service services desk info information media
    event events training education learning research study studies development design technology
    tech digital data software systems system solutions consulting partners operations product
    marketing sales business finance management policy planning security safety quality health
    care energy water food climate environment environmental social human resources communications
    science sciences biology chemistry physics math maths mathematics algebra geometry calculus
    statistics history geography economics psychology sociology philosophy literature language
    languages arts music drama medicine medical nursing engineering computing coding spanish
    writing reading exam quiz homework question questions answer answers slide slides chapter unit
    section part level grade year week time today tomorrow morning afternoon evening night
    monday tuesday wednesday thursday friday saturday sunday january february september october
    november december away late busy muted mute listening driving lunch break live name number
    code cloud space life earth nature change action future impact innovation power point
    老师 老師 先生 学生 學生 同学 同學 教室 会议 会議 선생님 학생 учитель студент гость
    profesor profesora estudiante alumno invitado sala clase gast lehrer raum invite salle
""")

PLAIN = (
    TITLES | GREETINGS | DETERMINERS | BEFORE_A_NAME | AFTER_A_NAME | ROLES | _GRAMMAR | _DEVICES
) - {"will", "can"} | _PLACES_AND_WORK
"""Words that name nobody on their own."""

PRONOUN_LIKE = _words("an do he so to")
"""Names that are too common as words for anything but a capital to tell them apart."""

PLAIN_NAMES = PRONOUN_LIKE | _words(
    "ai al bin da das del della di du la le les ta van von ze mini power small monday friday sunday"
)
"""Plain words that are names where a display name writes them as one."""

ALSO_NAMES = _words("""
    will may can mark bill pat rob sue art ray jack drew grant chase chance chip dean don frank
    guy gene miles max mac rich hope grace faith joy rose dawn eve sky summer autumn winter spring
    april june august march sunny happy lucky honey penny ruby amber crystal iris ivy lily daisy
    holly olive violet hazel sage pearl angel destiny harmony melody mercy patience precious
    blessing gift prince king queen earl duke lord bishop pope major page park parks hall hill
    hills wood woods forest field fields lake lakes river rivers brook bay beach stone rock cliff
    glen bush berry reed rice bean bell bird fox wolf lamb fish bear swan moon sun star snow frost
    rain storm day weeks north south east west black white brown green gray grey blue red pink gold
    silver young long short little strong best love price cash banks case key keys lane street
    bridge church castle house wall walls gates ball book cook baker hunter carpenter farmer mason
    porter potter ward law english french german man men son song tan sin log ping pin hang ban
    bang ton win wing ring sing soon sum dot mean mode root cross marsh heath hand head foot
    sharp smart wise swift bright fair free real true low light hunt burns waters wells means
""")
"""Words that are a name in one sentence and not in the next."""
