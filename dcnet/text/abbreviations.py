"""Abbreviations that treebanks have too seldom to teach. They are a prior, which data overrules."""

_LISTED = """
    adm al approx assn ave blvd bros capt cf ch cmdr col corp dept dr drs eq esq fig figs ft gen gov
    hon inc jr lt ltd maj messrs mr mrs ms mt pp prof pvt rd rep rev sen sgt sr st supt univ vol
    vols vs
"""
ABBREVIATIONS = _LISTED.split()
