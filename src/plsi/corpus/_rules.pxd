cpdef enum Dep:  # the relations that some rule tells apart
    OTHER, NSUBJ, NSUBJ_PASS, OTHER_SUBJECT, OBJ, IOBJ, OBL, OBL_AGENT, OBL_ARG, CASE, FIXED, CONJ, XCOMP, \
    CCOMP, ACL, AUX, AUX_PASS, COP, PARTICLE, AMOD, COMPOUND, FLAT, NMOD, POSS, APPOS, DET, DISLOCATED, \
    ADVERBIAL_NMOD, PREVERB, STEM

cpdef enum Flag:  # what the rules ask of a word; plsi.corpus.annotation knows the languages
    NOUN = 1 << 0
    NAME = 1 << 1
    PRONOUN = 1 << 2
    VERB = 1 << 3
    ADJECTIVE = 1 << 4
    RELATIVE = 1 << 5
    PASSIVE = 1 << 6
    ACTIVE = 1 << 7
    DATIVE = 1 << 8
    FOCUS = 1 << 9
    GENITIVE = 1 << 10
    LIGHT_VERB = 1 << 11
    PASSIVE_SUFFIX = 1 << 12
    COORDINATOR = 1 << 13
    SUBJECT_CONTROL = 1 << 14
    UNSPACED = 1 << 17
    COPULA = 1 << 18
    PREDICATIVE = 1 << 19  # in a case that says what the subject is, and not where
    PHRASAL = 1 << 20  # an English particle
    SEPARABLE = 1 << 21  # a particle that is tagged as a verb's prefix
    SUFFIX = 1 << 22  # makes a noun of the word before it
    WITH_PARTICLES = 1 << 23  # a noun that is written as one word with its particles
    WITH_COPULA = 1 << 24
    ADPOSITION = 1 << 25
