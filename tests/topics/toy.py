"""Reviews of a hotel, each about one of four things."""

import csv
import random

THEMES = {
    "food": "breakfast,coffee,egg,bread,waiter,menu,dinner,soup,salad,kitchen,orange juice".split(","),
    "room": "bed,pillow,blanket,towel,shower,window,carpet,lamp,mirror,curtain,air conditioning".split(","),
    "money": "price,invoice,refund,deposit,fee,discount,receipt,payment,tax,bargain,credit card".split(","),
    "travel": "taxi,airport,station,bus,train,luggage,shuttle,ferry,map,bridge,car park".split(","),
}
SIZES = 120, 90, 60, 30
FRAMES = ["The {} and the {} were there.", "We had a {} with our {}.", "It was my {}, but not her {}."]


def text(words, rng, sentences=4):
    return " ".join(rng.choice(FRAMES).format(*rng.sample(words, 2)) for _ in range(sentences))


def reviews(seed=0, themes=THEMES):
    """Food is talked of in January, rooms in February, and so on."""
    rng = random.Random(seed)
    rows = [
        {"theme": name, "date": f"2024-{month:02}-{rng.randint(1, 28):02}", "text": text(words, rng)}
        for month, (name, words, size) in enumerate(zip(themes, themes.values(), SIZES, strict=False), 1)
        for _ in range(size)
    ]
    rng.shuffle(rows)
    return [{"id": f"r{at}", **row} for at, row in enumerate(rows)]


def write(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def conllu(name, text):
    words = text.replace(",", " ,").replace(".", " .").split()
    lines = (f"{at}\t{word}\t{word.lower()}\t_\t_\t_\t_\t_\t_\t_\n" for at, word in enumerate(words, 1))
    return f"# newdoc id = {name}\n{''.join(lines)}\n"


def themes_of(topics):
    """The theme that has all of each topic's first five words, or None."""
    tops = [{word for word, _ in topics.top_words(z, 5)} for z in range(topics.k)]
    return [next((name for name, words in THEMES.items() if top <= set(words)), None) for top in tops]
