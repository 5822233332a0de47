"""Short English word lists, all model-labelled. Those used on lemmas hold lemmas."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words("""
    a about above after again against all almost also although always am among amp an and another any anyone anything
    are around as at be because been before being below between both but by can cannot could did do does doing done
    down during each either else enough even ever every everyone everything few for from further get go got had has
    have having he her here hers herself him himself his how however i if im in into is it its itself just let many
    may me might more most much must my myself neither no nor not now of off often on once one only onto or other our
    ours ourselves out over own per quite rather really rt same shall she should since so some someone something still
    such than that the their theirs them themselves then there these they this those though through to too under until
    up upon us very via was we were what when where whether which while who whom whose why will with within without
    would yes yet you your yours yourself
""")

PRONOUNS = {
    "“I” and “my”": _words("i me my mine myself i'm i've i'll i'd"),
    "“we” and “our”": _words("we us our ours ourselves we're we've we'll we'd let's"),
    "“you” and “your”": _words("you your yours yourself you're you've you'll you'd"),
}

SLANG = {
    **{"afaik": "as far as i know", "asap": "as soon as possible", "atm": "at the moment", "bc": "because"},
    **{"brb": "be right back", "btw": "by the way", "cuz": "because", "dunno": "do not know", "fav": "favourite"},
    **{"fave": "favourite", "ftw": "for the win", "fwiw": "for what it is worth", "fyi": "for your information"},
    **{"gonna": "going to", "gotta": "got to", "icymi": "in case you missed it", "idk": "i do not know"},
    **{"imho": "in my humble opinion", "imo": "in my opinion", "irl": "in real life", "jk": "just kidding"},
    **{"kinda": "kind of", "lmao": "laughing", "lmk": "let me know", "lol": "laughing", "ngl": "not going to lie"},
    **{"nvm": "never mind", "omg": "oh my goodness", "pls": "please", "plz": "please", "ppl": "people"},
    **{"rn": "right now", "rofl": "laughing", "smh": "shaking my head", "sorta": "sort of", "tbh": "to be honest"},
    **{"tho": "though", "thx": "thanks", "tmrw": "tomorrow", "ty": "thank you", "u": "you", "ur": "your"},
    **{"wanna": "want to", "y'all": "you all"},
}

# An account whose bio holds one of these is taken for a typical nonprofit account.
NONPROFIT = _words("""
    charity charitable nonprofit ngo npo volunteer donate donation fundraise fundraising fundraiser humanitarian
    philanthropy foundation foodbank cic
""")

# General signs of civic involvement, for ranking when there is neither a label nor a cause.
CIVIC = NONPROFIT | _words("""
    volunteering community neighbour neighbor neighbourhood neighborhood mentor trustee organiser organizer steward
    marshal cleanup petition outreach grassroots coach committee pta shelter
""")

# Words that state religion, politics, health, ethnicity, sexuality, gender or relationship status.
SENSITIVE = _words("""
    atheist baptist bible buddhist catholic christ christian church evangelical faith god hindu islam islamic jesus
    jew jewish methodist mormon mosque muslim pray prayer quran ramadan sikh synagogue temple
    conservative dem dems democrat democratic gop leftist liberal libertarian maga republican socialist tory
    adhd autism autistic bipolar cancer chemo depression diabetes diabetic diagnose diagnosis disability disabled hiv
    pregnancy pregnant ptsd wheelchair
    african arab asian bame black caucasian hispanic indigenous latina latino latinx roma
    bisexual gay lesbian lgbt lgbtq lgbtqia nonbinary queer trans transgender
    boyfriend dad daddy divorce divorced father female girlfriend husband male man marry married mom mother mr mrs ms
    mum widow widower wife woman
""")

# Words of a typed phrase that say what kind of person or help is wanted, and leave the subject to the rest.
ROLE_WORDS = _words("""
    advice expert expertise experience help issue knowledge people sector skill speaker specialist support volunteer
    welfare
""")

# Languages and days, each with the other words that may stand for it, without accents.
_NAMES = """
    albanian/shqip amharic arabic/العربية armenian bengali/bangla bulgarian burmese cantonese/chinese
    chinese/mandarin/cantonese/中文 creole/kreyol croatian/hrvatski czech/cestina danish/dansk dari/farsi/persian
    dutch/nederlands english farsi/persian/dari finnish/suomi french/francais german/deutsch greek gujarati hebrew hindi
    hmong hungarian/magyar indonesian italian/italiano japanese/日本語 khmer korean kurdish latvian lithuanian malay
    mandarin/chinese/中文 nepali norwegian/norsk pashto persian/farsi polish/polski portuguese/portugues punjabi/panjabi
    romanian russian/русскии serbian slovak somali spanish/espanol/castellano swahili/kiswahili swedish/svenska
    tagalog/filipino tamil telugu thai tigrinya turkish/turkce ukrainian urdu vietnamese welsh/cymraeg yoruba
    monday/mon/weekday tuesday/tue/weekday wednesday/wed/weekday thursday/thu/weekday friday/fri/weekday
    saturday/sat/weekend sunday/sun/weekend weekend/saturday/sunday weekday/monday/tuesday/wednesday/thursday/friday
"""
NAMES = {entry.partition("/")[0]: frozenset(entry.split("/")) for entry in _NAMES.split()}

# Only those with one usual sense in a job title.
JOB_INITIALS = {
    "CEO": "chief executive",
    "CFO": "chief financial officer",
    "COO": "chief operating officer",
    "CTO": "chief technology officer",
    "CIO": "chief information officer",
    "CMO": "chief marketing officer",
    "CPA": "certified public accountant",
    "ACCA": "chartered accountant",
    "CFA": "chartered financial analyst",
    "CFP": "financial planner",
    "HR": "human resources",
    "PR": "public relations",
    "RN": "registered nurse",
    "LPN": "practical nurse",
    "CNA": "nursing assistant",
    "EMT": "emergency medical technician",
    "DVM": "veterinarian",
    "DDS": "dentist",
    "LCSW": "clinical social worker",
    "CDL": "commercial driving licence",
    "HGV": "lorry",
    "ESL": "English as a second language",
}
