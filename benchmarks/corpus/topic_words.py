"""The language that is found, and the top words of seven topics, in each language of SIB-200: to be read.

    python -m benchmarks topic_words FILE

FILE is JSON Lines, compressed with xz, whose records have a `lang` and a `text`.
"""

import argparse
import json
import lzma
from collections import defaultdict

import plsi

TOPICS, WORDS = 7, 8


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    texts = defaultdict(list)
    with lzma.open(parser.parse_args().file, "rt", encoding="utf-8") as file:
        for record in map(json.loads, file):
            texts[record["lang"]].append(record["text"])
    for name, own in texts.items():
        topics = plsi.Topics.build(own, TOPICS)
        print(f"{name}, taken for {topics.meta['corpus']['lang']}")
        for topic in range(TOPICS):
            print("   ", ", ".join(word for word, _ in topics.top_words(topic, WORDS)))


if __name__ == "__main__":
    main()
