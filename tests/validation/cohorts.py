"""Cohorts as rows of a score and an outcome, and sums on them done apart from the product."""

from math import log

# Admitted, and patients, in each group: Tsai et al., Am J Emerg Med 2010;28:803.
DERIVATION = ((84, 957), (11, 97), (12, 92), (50, 195), (44, 171), (20, 73), (114, 240))
VALIDATION = ((55, 488), (5, 75), (27, 117), (49, 223), (30, 70), (14, 65), (96, 297))


def patients(groups):
    return [(g, int(i < k)) for g, (k, n) in enumerate(groups, 1) for i in range(n)]


def as_csv(rows):
    return "score,outcome\n" + "".join(f"{score},{event}\n" for score, event in rows)


def by_pairs(rows):
    cases, controls = ([s for s, event in rows if event == wanted] for wanted in (1, 0))
    wins = sum((a > b) + (a == b) / 2 for a in cases for b in controls)
    return wins / len(cases) / len(controls)


def logit(p):
    return log(p / (1 - p))
