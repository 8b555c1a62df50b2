"""The English words that frame a request, and say nothing of what a picture shows. The lists are model-written."""

from vqe.words import word_set

ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set("my our his her their your any some all every each that those this these another")
SUBJECTS = word_set("i we you ive weve id wed")
NEGATIONS = word_set("not no without except excluding outside")
STILL_WORDS = word_set("photo photos picture pictures pic pics image images photograph photographs snapshot snapshots")
VIDEO_WORDS = word_set("video videos clip clips footage")
PHOTO_WORDS = STILL_WORDS | VIDEO_WORDS | word_set("shot shots snap snaps items memories")
TRIP_WORDS = word_set("trip trips visit visits holiday holidays vacation vacations stay stays journey getaway travels")
FAVOURITE_WORDS = word_set("favourite favourites favorite favorites starred")
FIRST_WORDS = word_set("first earliest oldest")
LAST_WORDS = word_set("last latest newest recent recently")

# Trimmed from the ends of a search.
REQUEST = (
    DETERMINERS
    | PHOTO_WORDS
    | SUBJECTS
    | word_set(
        "show find give get search look see display list please me us for of from in at to on with and or near during "
        "taken took take made showing featuring containing where when was were is are can could would want like need "
        "have got everything anything together"
    )
)

# Trimmed from the ends of a question, too.
QUESTION = (
    REQUEST
    | TRIP_WORDS
    | FIRST_WORDS
    | LAST_WORDS
    | NEGATIONS - {"outside"}
    | word_set(
        # asking
        "what which who whom whose how why many much often long ago number count total tally tell remind remember "
        "recall know name names wonder wondering think believe guess forgot forget check hey hi ok so then well also "
        "whens wheres whats whos hows thats theres cant state confirm identify specify provide report tot yes idea "
        "curious quick question thanks sure whereabouts rundown summary overview sum settle let "
        # grammar
        "whilst amongst among upon onto via per till straight right directly immediately shortly soon almost nearly "
        "approximately precisely about already anyway though because too either both few lots lot several least do "
        "does did done has had having be been being am will shall should may might must it its there here they them "
        "he she him one ones ours mine myself ourselves but if whether as by over around across after before since "
        "until up out back away along into through throughout within between than while ever never yet still again "
        "once just only even really actually exactly roughly altogether overall very most more next previous prior "
        "following later earlier same other else different distinct separate individual unique whole entire far now "
        "point stage didnt havent dont wasnt werent im "
        # what is asked for
        "time times date dates day days week weeks month months year years occasion occasions length duration "
        "frequently city cities town towns country countries place places location locations destination destinations "
        "anywhere somewhere anyone everyone anybody everybody someone somebody library collection album folder "
        "gallery comes course calendar leave return fly showed choose cover covers world archive record records "
        "companion companions company followed subsequent "
        "preceded preceding start started starting begin began finish finished end ended ending put lately "
        # seeing, going and photographing
        "saw seen seeing sighting sightings spot spotted encounter encountered come came coming go goes went gone "
        "going visited visiting travel travelled traveled travelling traveling stayed staying spend spent spending "
        "lasted photographed photographing taking snapped capture captured recorded shoot pictured exist exists "
        "appear appears appeared appearing shown shows feature features featured contain contains include includes "
        "including depict depicts depicting join joined accompany accompanied meet met eat ate eaten happen happened "
        "tagged located dated present involved stored saved make head headed arrive arrived"
    )
)


def is_function_word(word: str) -> bool:
    return word in QUESTION
