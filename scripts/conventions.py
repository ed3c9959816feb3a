"""Where users' text asks for more than MSRA teaches: 某-names, Latin names and transcripts."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from spacy_cner.annotation import LabelledText, Mention
from spacy_cner.training.augment import put_together, take_apart

ANONYMOUS = re.compile("[某X]*")
# In brackets it would be a gloss, which is not marked.
LATIN_NAME = re.compile(r"(?<![(（A-Za-z ])[A-Z][a-z]+(?: [A-Z][a-z]+)+")
PUNCTUATION = re.compile(r"[^\w·]+")
TRANSCRIPT_SHARE = 0.12
N_COMPANIES, N_FOREIGNERS, N_ANONYMOUS = 1800, 500, 400
N_SURNAMES = 60
LONGEST_HOST = 50  # characters of a sentence that gets a made-up name
# With names of two characters, these stand where a company could.
COMPANY_ENDINGS = ("公司", "集团", "银行", "大学")
COMPANY_WORDS = (
    "Inc Ltd Group Capital Studio Systems Technologies Labs Partners Motors Bank University"
)
GIVEN_NAMES = (
    "Anna David Elena Frank Grace Henry James Julia Kevin Laura Maria Mark Paul Peter Sarah Tom"
)


def extend_anonymous(gold: LabelledText) -> LabelledText:
    """MSRA marks only the surname of 李某."""
    limits = [*(mention.start for mention in gold.mentions[1:]), len(gold.text)]
    mentions = []
    for mention, limit in zip(gold.mentions, limits, strict=False):
        if mention.label == "PER" and (match := ANONYMOUS.match(gold.text, mention.end, limit)):
            mention = mention._replace(end=match.end())
        mentions.append(mention)
    return LabelledText(gold.text, mentions)


def misses_latin_name(gold: LabelledText) -> bool:
    """MSRA has next to none, so a teacher trained on it leaves most unmarked."""
    return any(
        not any(start <= name.start() and name.end() <= end for start, end, _ in gold.mentions)
        for name in LATIN_NAME.finditer(gold.text)
    )


def drop_some_punctuation(texts: Sequence[LabelledText]) -> Iterator[LabelledText]:
    choices = random.Random(0)
    for gold in texts:
        if choices.random() < TRANSCRIPT_SHARE:
            gaps, names = take_apart(gold)
            gold = put_together([PUNCTUATION.sub("", gap) for gap in gaps], names)
        yield gold


def make_up_names(texts: Sequence[LabelledText]) -> Iterator[LabelledText]:
    """Copies of some sentences, each with one name replaced. Latin names are put together from
    the text's own Latin words, so that only their place tells them from those."""
    choices = random.Random(0)
    words = sorted({w for gold in texts for w in re.findall("[A-Z][a-z]{2,9}", gold.text)})
    people = _find_hosts(texts, "PER", lambda name: len(name) > 1)
    companies = _find_hosts(texts, "ORG", lambda n: len(n) == 2 or n.endswith(COMPANY_ENDINGS))
    initials = Counter(gold.text[gold.mentions[index].start] for gold, index in people)
    surnames = [surname for surname, _ in initials.most_common(N_SURNAMES)]

    def company() -> str:
        if choices.random() < 0.25:
            return "".join(choices.choices(string.ascii_uppercase, k=choices.choice([3, 3, 4])))
        ending = choices.choices(COMPANY_WORDS.split(), k=choices.randint(0, 1))
        return " ".join(choices.choices(words, k=choices.randint(1, 2)) + ending)

    def foreigner() -> str:
        return f"{choices.choice(GIVEN_NAMES.split())} {choices.choice(words)}"

    def anonymous() -> str:
        return choices.choice(surnames) + choices.choice(["某", "某", "某某"])

    for make, hosts, count in (
        (company, companies, N_COMPANIES),
        (foreigner, people, N_FOREIGNERS),
        (anonymous, people, N_ANONYMOUS),
    ):
        for gold, index in choices.choices(hosts, k=count):
            (gaps, parts), name = take_apart(gold), make()
            parts[index] = LabelledText(name, [Mention(0, len(name), gold.mentions[index].label)])
            yield put_together(gaps, parts)


def _find_hosts(
    texts: Sequence[LabelledText], label: str, suits: Callable[[str], bool]
) -> list[tuple[LabelledText, int]]:
    """Sentences, each with the index of a mention to replace."""
    return [
        (gold, index)
        for gold in texts
        for index, (start, end, its_label) in enumerate(gold.mentions)
        if its_label == label and len(gold.text) <= LONGEST_HOST and suits(gold.text[start:end])
    ]
